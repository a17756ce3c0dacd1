import asyncio
import gc
import json
import tracemalloc

import orjson
import pytest

from rulekeeper.sessions import caps
from rulekeeper.sessions.play.commands import lifecycle
from rulekeeper.sessions.store.layout import key_of
from rulekeeper.systems import CATALOG
from tests.sessions.support import D20, Local, refusal

pytestmark = pytest.mark.anyio

NPC = CATALOG.sheets["cypherNpc"]


async def test_refused_sheet_ids_do_not_stay_in_memory(sessions):
    gm = await Local.create(sessions)
    await gm.put(NPC)  # The first call builds the schemas, which stay.
    tracemalloc.start()
    try:
        for number in range(50):
            with refusal("INVALID_INPUT"):
                await gm("cypherAttack", {"npc": {"id": f"{gm.context.session_id}{number}".ljust(200_000)}})
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 5_000_000  # The ids come to twice that.


async def test_sheets_are_capped_but_can_still_be_replaced(sessions, lower):
    gm = await Local.create(sessions)
    lower(caps.SHEETS, 2)
    for name in "aba":
        await gm.put(NPC.but(id=name))
    with refusal("LIMIT_EXCEEDED", "sessionSheets"):
        await gm.put(NPC)
    with refusal("LIMIT_EXCEEDED", "sessionSheets"):
        await gm("cypherNpcCreate", {"name": "One more", "level": 1})
    await gm("sheetDelete", {"sheetId": "a"})
    await gm.put(NPC)
    assert len((await gm.read())["sheets"]) == 2


async def test_racing_calls_cannot_pass_the_cap_on_seats(open_store, lower):
    async with open_store() as first, open_store() as second:
        gm = await Local.create(first)
        lower(caps.SEATS, 4)
        calls = [Local(each, gm.context).seat("Ana") for each in [first, second] * 4]
        answers = await asyncio.gather(*calls, return_exceptions=True)
        assert sum("sessionSeats" in str(each) for each in answers if isinstance(each, Exception)) == 5
        assert len((await gm.read())["seats"]) == 4


@pytest.mark.parametrize(("cap", "value"), [(caps.EVENTS, 6), (caps.BYTES, 3000)], ids=["events", "bytes"])
async def test_a_full_session_refuses_but_can_be_closed_exported_and_imported(sessions, lower, cap, value):
    gm = await Local.create(sessions)
    player = await gm.seat("Ana")
    lower(cap, value)
    first = await gm("diceRoll", D20, idempotency_key="first")
    answers = await asyncio.gather(*(gm("diceRoll", D20) for _ in range(10)), return_exceptions=True)
    rolled = sum(isinstance(each, dict) for each in answers)
    assert [cap.name in str(each) for each in answers] == [False] * rolled + [True] * (10 - rolled)
    assert rolled == 3 if cap is caps.EVENTS else 0 < rolled < 10
    assert await gm("diceRoll", D20, idempotency_key="first") == first

    await gm("seatRevoke", {"seatId": player.seat_id})
    await gm("sessionClose")
    export = await gm.export()
    assert [event["number"] for event in export["events"]] == list(range(1, rolled + 6))
    copy = Local.gm_of(sessions, await sessions.restore(orjson.dumps(export)))
    assert (await copy.export())["events"][:-1] == export["events"]
    with refusal("LIMIT_EXCEEDED", cap.name):
        await copy("diceRoll", D20)


async def test_streams_are_capped_across_replicas_and_a_closed_one_frees_its_place(open_store, lower):
    async with open_store() as first, open_store() as second:
        gm = await Local.create(first)
        lower(caps.STREAMS, 2)
        lower(caps.SEAT_STREAMS, 1)
        async with open_store() as third:
            streams = [await each.follow(gm.context) for each in (third, second)]
            with refusal("LIMIT_EXCEEDED", "sessionStreams"):
                await first.follow(gm.context)
            await anext(streams[0])
            await streams[0].aclose()
        assert (await anext(await first.follow(gm.context)))["number"] == 1


async def test_a_log_of_many_batches_is_exported_and_imported_whole(sessions):
    gm = await Local.create(sessions)
    for count in range(600):
        await gm("diceRoll", {"notation": "999d6" if count % 20 == 0 else "d6"})
    await gm("sessionClose")
    export = await gm.export()
    page = await sessions.events(gm.context, 0, 1000)
    assert (0 < len(page["events"]) < 600, page["hasMore"]) == (True, True)
    copy = Local.gm_of(sessions, await sessions.restore(orjson.dumps(export)))
    assert (await copy.export())["events"][:-1] == export["events"]


async def test_the_event_of_a_roll_with_the_most_dice_can_be_imported(sessions):
    gm = await Local.create(sessions)
    await gm("diceRoll", {"notation": "1000d6"})
    copy = Local.gm_of(sessions, await sessions.restore(json.dumps(await gm.export(), indent=8).encode()))
    assert len((await copy.export())["events"][1]["dice"]) == 1000


async def test_ten_thousand_of_the_largest_ordinary_events_fit(on_redis, redis_server, monkeypatch):
    """They are some 250 games, so what counts is the mean, which one game can miss by a fifth."""
    monkeypatch.setattr(lifecycle, "new_secret", lambda: "1" * 64)
    gm, riders = await Local.create(on_redis), ["Mara", "Dutch", "Vesper", "Cole", "Wren"]
    for _ in range(10):
        result = (await gm("midnightRidersGameCreate", {"riders": riders}))["result"]
        while choices := result["turn"]["choices"]:
            move = {"game": {"id": result["game"]["id"]}, "move": choices[0]["move"]}
            result = (await gm("midnightRidersPlay", move))["result"]
    events = (await gm.export())["events"]
    assert len(orjson.dumps(events)) / len(events) * 10_000 < caps.BYTES.value
    counted = int(redis_server.client.hget(key_of(gm.context.session_id), "bytes"))
    assert counted / len(events) * 10_000 < caps.BYTES.value
    assert caps.EVENTS.value >= 10_000


async def test_a_count_is_shared_and_its_window_ends(open_store):
    async with open_store() as first, open_store() as second:
        counts = [await each.count("client {a}", 60) for each in (first, second, first)]
        assert [count for count, _ in counts] == [1, 2, 3]
        assert 0 < counts[-1][1] <= 60
        assert await first.count("brief", 1) == (1, 1)
        await asyncio.sleep(1.1)
        assert await first.count("brief", 1) == (1, 1)
