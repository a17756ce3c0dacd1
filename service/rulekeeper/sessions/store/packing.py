"""An entry of the log as one compressed text, in which a sheet that is told of twice takes room once."""

import threading

import zstandard

MOST_BYTES = 64 * 1024
"""A longer text is stored as it is, so packing and unpacking are always quick. `sizes.lua` knows this too."""
HEAD = b"zstd "
"""Then come the length of the plain text, a space, and the compressed text."""

# Words that most entries have. Stored entries refer to these very bytes, so they can never change.
_DICTIONARY = (
    b'"playerView":{"summary":"","opponentDice":["visibility":"CONCEALED","SECRET","kind":"TURN_ENDED",'
    b'"kind":"REQUESTED","summary":" is asked to roll. ","request":{"id":"","kind":"ROLL","sheetId":"'
    b'"requestsClosed":[{"id":"requestsOpened":[{"id":"","input":"{\\"character\\":{\\"id\\":\\"'
    b'"label":null,"isReply":false,"turnOf":"aftermathBefore":null," must roll initiative."},'
    b'"outcome":"FAILURE","success":false,"outcome":"SUCCESS","success":true,"score":"difficulty":"damage":'
    b'"description":null,"conditions":[],"weapons":[{"name":"armor":"health":"level":"lastRoll":{"roll":'
    b'{"current":,"maximum":"hidden":false,"character":{"version":1,"id":"","name":"","notes":"",'
    b'{"at":"20","seatId":"gm","visibility":"FULL","kind":"ACTION","result":{"'
    b'"steps":[{"rule":"","text":"The ."},{"rule":"."}],"dice":[{"sides":6,"face":1,"kept":false,"label":"'
    b'"},{"sides":20,"face":2,"kept":true,"label":"Roll"}],"diceSource":"FAIR","summary":"","operation":"'
    b'","proof":{"commitment":"","entropy":"","counter":1,"ownDice":1},"waitingFor":[{"seatId":"'
    b'","sheetId":"","text":"\'s turn."}],"encounter":{"system":"","round":1,"sheetIds":["'
    b'"],"order":[{"sheetId":"","name":""},{"sheetId":""}],"turn":[""]},"record":{"seatName":"GM",'
    b'"sheets":[{"id":"","after":{"}},"before":{"}},"stampBefore":""}],"named":["'
    b'"],"encounter":[{"beganAt":,"system":"],"round":1,"done":[""],"scores":[],"begun":[],"acted":[]}],'
    b'"stamp":"'
)


class _Zstd(threading.local):
    """These are slow to make, and no two threads may share one."""

    def __init__(self) -> None:
        words = zstandard.ZstdCompressionDict(_DICTIONARY, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
        words.precompute_compress(level=1)
        self.compressor = zstandard.ZstdCompressor(dict_data=words, write_checksum=True)
        self.decompressor = zstandard.ZstdDecompressor(dict_data=words)


_zstd = _Zstd()


def pack(text: bytes) -> bytes:
    return text if len(text) > MOST_BYTES else b"%s%d %s" % (HEAD, len(text), _zstd.compressor.compress(text))


def unpack(stored: bytes) -> bytes:
    if not stored.startswith(HEAD):
        return stored
    return _zstd.decompressor.decompress(stored.split(b" ", 2)[2])


def plain_size(stored: bytes | None) -> int:
    """What a field's value comes to when it is read. Every limit on reading counts this."""
    if stored and stored.startswith(HEAD):
        return int(stored.split(b" ", 2)[1])
    return len(stored or b"")
