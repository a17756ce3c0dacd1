-- The length of a field's value, or of its plain text if it is packed, as packing.py has it.
local function plain_size(session, field)
    local size = redis.call('HSTRLEN', session, field)
    if size == 0 or size > 65536 then return size end
    return tonumber(string.match(redis.call('HGET', session, field), '^zstd (%d+) ')) or size
end

