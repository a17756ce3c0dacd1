"""What players can neither learn nor decide, with the default settings."""

import json
from dataclasses import replace

import pytest

from rulekeeper.engine import Concealable
from rulekeeper.sessions.archive.files import ExportFile
from rulekeeper.sessions.archive.verify import verify
from rulekeeper.systems import CATALOG
from tests.sessions.table.party import ATTACK, SWING, character, npc
from tools.harness.sessions import Client, refused, server_sent

MAKERS = [each for each in CATALOG.operations.values() if each.creates]
FOES = [kind for kind, sheet in CATALOG.sheets.items() if isinstance(sheet, Concealable)]
MARK = 777
"""A figure that nothing else in a log has."""


@pytest.fixture
def lone_gm(replicas):
    return Client(replicas[0]).create(physicalDice=True)


def export_of(seat):
    return seat.server.http.get(f"{seat.path}/export", headers=seat.headers).content


def all_told_to(seat):
    """Pages, the stream and the export, less what is random."""
    log, streamed = seat.log(), []
    with seat.stream() as response:
        for each in server_sent(response):
            streamed += [each["data"]] if "data" in each else []
            if len(streamed) == len(log):
                break
    told = [*log, *streamed, *json.loads(export_of(seat))["events"]]
    random = {"commitment", "proof", "seatId", "seat", "revealedSecret", "invite", "waitingFor"}
    return json.dumps([{key: event[key] for key in event.keys() - random} for event in told])


@pytest.mark.parametrize("terms", [{"hindered": 3}, {"eased": 10}, {"assets": 2}, {"freeEffort": 1}])
def test_a_player_sets_the_terms_of_a_roll_only_in_the_open(party, terms):
    party.ana("cypherAttack", ATTACK | terms)
    party.gm("sheetPut", {"sheet": npc("Guard", hidden=True, health=99, maxHealth=99)})
    with refused("FORBIDDEN", field=next(iter(terms))):
        party.ana("cypherAttack", ATTACK | terms)
    party.gm("cypherAttack", ATTACK | terms)
    party.ana("cypherAttack", ATTACK | {"effort": 1})


def test_the_same_holds_for_a_choice_or_a_call_that_is_the_gms(lone_gm):
    juno = lone_gm.put("dimeStoriesCharacter", "juno")
    bandit = lone_gm.put("dimeStoriesNpc", "bandit", hidden=True)
    ana = lone_gm.seat("Ana", "juno")
    with refused("FORBIDDEN", field="npcTrait"):
        ana(
            "dimeStoriesContest",
            {"character": juno, "npc": bandit, "ability": "GRIT", "npcTrait": "Slippery"},
        )
    with refused("FORBIDDEN"):
        ana("dimeStoriesDefend", {"character": juno, "npc": bandit})


def test_a_roll_asked_for_against_a_hidden_foe_keeps_the_gms_terms(party):
    party.gm("sheetPut", {"sheet": npc("Guard", hidden=True)})
    party.gm("encounterStart", {"sheetIds": ["mara", "guard"]})
    party.gm.play("Mara: Roll initiative", faces=[20])
    party.gm("rollRequest", {"request": {"cypherAttack": ATTACK | {"hindered": 2}}})
    with refused("RULE_VIOLATION"):
        party.ana("cypherAttack", ATTACK)


@pytest.mark.parametrize("maker", MAKERS, ids=lambda each: each.id)
def test_what_is_made_in_secret_starts_off_stage(lone_gm, maker):
    lone_gm("sheetPut", {"sheet": character("Ysolde")})
    ana = lone_gm.seat("Ana", "ysolde")
    before = ana("session")["cards"], ana.moves()
    (made,) = lone_gm(maker.id, maker.example, secret=True)["changes"]
    assert made["card"]["offStage"]
    assert (ana("session")["cards"], ana.moves()) == before
    assert ana.log()[-1]["changes"] == []
    lone_gm("sheetStage", {"sheetId": made["sheetId"], "offStage": False})
    assert made["sheetId"] in ana.sheets()


def test_a_roll_cannot_be_asked_for_in_secret(party):
    task = {"cypherTask": {"character": {"id": "mara"}, "difficulty": 7, "pool": "SPEED"}}
    revision = party.gm("session")["revision"]
    with refused("INVALID_INPUT" if party.gm.transport == "rest" else "RULE_VIOLATION", field="secret"):
        party.gm("rollRequest", {"label": "The hidden trap", "request": task}, secret=True)
    assert party.gm("session")["revision"] == revision


def hide(gm, sheet):
    gm("sheetPut", {"sheet": {"cypherNpc": sheet | {"hidden": True}}})


def take_off_stage(gm, sheet):
    gm("sheetStage", {"sheetId": sheet["id"], "offStage": True})


def hide_and_delete(gm, sheet):
    hide(gm, sheet)
    gm("sheetDelete", {"sheetId": sheet["id"]})


def delete_and_make_again(gm, sheet):
    gm("sheetDelete", {"sheetId": sheet["id"]})
    hide(gm, sheet | {"id": "again"})


def prepared(gm):
    """A Wyrm is put in the open, edited and fought, with one blow undone. It ends with the mark."""
    gm("sheetPut", {"sheet": character("Mara")})
    for health in MARK + 8, MARK + 4:
        gm("sheetPut", {"sheet": npc("Wyrm", health=health, maxHealth=MARK + 8)})
    attack = ATTACK | {"npc": {"id": "wyrm"}, "faces": [12]}
    gm("cypherAttack", attack)
    gm("eventUndo", {})
    gm("cypherAttack", attack)
    gm("cypherDefend", {"character": {"id": "mara"}, "npc": {"id": "wyrm"}})
    gm("diceRoll", {"notation": "d6"}, label="Weather")
    assert gm.sheets()["wyrm"]["health"] == MARK
    return gm.sheets()["wyrm"]


@pytest.mark.parametrize("conceal", [hide, take_off_stage, hide_and_delete, delete_and_make_again])
@pytest.mark.parametrize("way_in", ["issued", "invited", "imported"])
def test_earlier_events_give_a_later_seat_no_figure_that_is_hidden(lone_gm, conceal, way_in):
    gm, wyrm = lone_gm, prepared(lone_gm)
    conceal(gm, wyrm)
    if way_in == "imported":
        result = gm.server.http.post("/v1/sessions/import", content=export_of(gm)).json()["result"]
        gm = replace(gm, session_id=result["session"]["id"], token=result["token"])
    ana = gm.seat("Ana", "mara")
    if way_in == "invited":
        code = gm("inviteCreate", {"seatId": ana.seat_id})["result"]["code"]
        ana = replace(ana, token=Client(gm.server)("sessionJoin", {"code": code})["result"]["token"])
    told = all_told_to(ana)
    assert [figure for figure in (MARK, MARK + 4, MARK + 8) if str(figure) in told] == []
    assert "Defending against" not in told
    assert "Weather" in told
    assert str(MARK) in all_told_to(gm)
    assert verify(ExportFile(export_of(ana))).faults == []


def test_a_seat_that_is_joined_after_the_hiding_counts_as_later(lone_gm):
    ana = lone_gm.seat("Ana")
    hide(lone_gm, prepared(lone_gm))
    assert str(MARK) in all_told_to(ana), "whoever was there keeps the log that they saw"
    code = lone_gm("inviteCreate", {"seatId": ana.seat_id})["result"]["code"]
    token = Client(ana.server)("sessionJoin", {"code": code})["result"]["token"]
    assert str(MARK) not in all_told_to(replace(ana, token=token))


@pytest.mark.parametrize("kind", FOES)
def test_a_later_seat_can_rebuild_every_kind_of_hidden_sheet_only_as_it_sees_it(lone_gm, kind):
    lone_gm.put(kind, "foe")
    lone_gm.put(kind, "foe", hidden=True)
    ana = lone_gm.seat("Ana")
    (seen,) = ana("session")["sheets"]
    assert [each["sheet"] for event in ana.log() for each in event["changes"]] == [seen, seen]
    assert [event["sheet"] for event in ana.log() if "sheet" in event] == [seen]


def test_a_later_seat_reads_the_fights_that_were_open(party):
    party.ana.play(SWING, faces=[9])
    party.gm("sheetDelete", {"sheetId": "guard"})
    late = party.gm.seat("Cy")
    assert late.log() == party.ana.log()


def test_the_log_tells_players_no_hidden_figure_that_an_edit_changed(party):
    for changes in {"hidden": True, "level": 7}, {"hidden": True, "level": 8}, {"level": 4}:
        party.gm("sheetPut", {"sheet": npc("Guard", **changes)})
    assert "level 7 → 8" in party.gm.log()[-2]["summary"]
    assert [event["summary"] for event in party.ana.log()[-3:]] == ["The GM wrote the sheet of Guard."] * 3


def test_players_learn_that_a_hidden_npc_is_poisoned_but_not_how_badly(party):
    """The poison's strength is a figure of the hidden attacker, and what it takes is the victim's health."""
    gm, guard = party.gm, {"id": "guard"}
    gm("sheetPut", {"sheet": npc("Guard", hidden=True, health=1000, maxHealth=1000)})
    gm("sheetPut", {"sheet": npc("Adder", hidden=True, side="CHARACTERS", inflictsOngoingDamage=MARK)})
    gm("cypherNpcStrike", {"attacker": {"id": "adder"}, "npcs": [guard], "faces": [15]})
    gm("cypherAttack", ATTACK | {"faces": [2]})
    assert f"Guard takes {MARK}." in gm("cypherRoundEnd", {})["summary"]
    assert gm.sheets()["guard"]["health"] == 1000 - 3 - MARK

    assert party.ana.log()[-1]["summary"] == "The round ends. Guard takes ongoing damage."
    (card,) = [each for each in party.ana("session")["cards"] if each["name"] == "Guard"]
    assert card["conditions"] == ["Ongoing damage"]
    seen = party.ana.sheets()
    assert (seen["guard"].get("ongoingDamage"), seen["adder"].get("ongoingDamage")) == (None, 0)
    assert str(MARK) not in all_told_to(party.ana)
