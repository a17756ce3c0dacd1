"""Playing at the playground's table."""

import json
import re

import pytest
import segno
from playwright.sync_api import expect

from checks.browser.explorer import MARKUP, PHONE, overflow, tab_to
from checks.browser.table import Table
from rulekeeper.systems import CATALOG
from tools.harness.server import Server

SCENES = {system.id: system for system in CATALOG.systems.values() if system.scene}


@pytest.mark.parametrize("system", SCENES.values(), ids=list(SCENES))
def test_one_press_sets_up_a_scene_that_plays_alone_on_a_phone(arrive, server, system):
    table = arrive(**PHONE).start_scene(system.rulebook.title)
    gm = table.client(server)
    expect(table.cards.locator("strong")).to_have_text([sheet.name for sheet in system.scene.sheets])
    expect(table.page.locator("#credits")).to_contain_text(system.rulebook.credits.authors)
    for _ in range(3):
        before = gm("session")["revision"]
        table.play(table.due.first if table.due.count() else table.page.locator("#move-list > *").first)
        expect(table.log.first).to_have_attribute("value", str(before + 1))
        expect(table.page.locator("#latest")).to_be_in_viewport(ratio=1)
        assert overflow(table.page) == 0
    figures = [each for card in gm("session")["cards"] for each in card["figures"]]
    expect(table.cards.locator(".figure b")).to_have_text([str(each["value"]) for each in figures])


def test_a_gm_invites_a_player_and_asks_them_for_a_roll(arrive, new_page, stage, server):
    url = server.url.replace("127.0.0.1", "table.test")
    host = arrive(url=url).sit(stage)
    code = host.invite(MARKUP, "Mara")
    link = host.dialog.get_by_role("group", name="Link").inner_text()
    assert link == f"{url}/#join={code}"
    drawn = host.dialog.get_by_role("img", name="QR code")
    expect(drawn).to_have_attribute("src", segno.make_qr(link).svg_data_uri(light="white", omitsize=True))
    host.press("Close")

    guest, urls = Table(new_page(**PHONE)), []
    guest.page.on("request", lambda request: urls.append(request.url))
    guest.page.goto(link)
    guest.press("Join")
    expect(guest.card("Mara")).to_contain_text("You")
    expect(guest.button(re.compile("^Undo"))).to_have_count(0)
    expect(host.card("Mara")).to_contain_text(MARKUP)
    secrets = (code, guest.client(server).token)
    assert not [url for url in (*urls, guest.page.url) if any(each in url for each in secrets)]

    host.press("Ask for a roll")
    host.dialog.get_by_label("What for").fill("Climb the mast")
    host.dialog.get_by_label("Roll", exact=True).select_option("cypherTask")
    host.field("request.cypherTask.difficulty").fill("4")
    host.field("request.cypherTask.assets").fill("0")
    host.field("request.cypherTask.pool").select_option("Might")
    host.press("Ask")
    expect(host.turn).to_contain_text(f"Waiting for {MARKUP}")
    expect(guest.turn).to_contain_text("Over to you. Mara: Climb the mast")

    # Difficulty 4 needs a 12 on the d20, and Effort makes that a 9.
    guest.due.locator("summary").click()
    go, effort = guest.due.locator(".go"), guest.due.locator("label", has_text="Effort 1")
    expect(go).to_contain_text("45%")
    expect(effort).to_contain_text("60%")
    expect(effort.locator(".cost")).to_contain_text("Might")
    effort.click()
    expect(go).to_contain_text(re.compile("Might.*60%"))
    guest.press(go)
    event = stage.log()[-1]
    expect(host.log.first).to_contain_text("Climb the mast")
    host.log.first.locator("summary").click()
    expect(host.log.first.locator("figure .die text").last).to_have_text(str(event["dice"][0]["face"]))
    expect(host.log.first.locator(".steps > li > span")).to_have_text([s["text"] for s in event["steps"]])
    might = stage("sessionSheet", sheetId="hero")["card"]["figures"][0]
    assert might["value"] < might["maximum"]
    expect(host.card("Mara")).to_contain_text(f"Might {might['value']}/{might['maximum']}")
    expect(host.page.locator("#room img")).to_have_count(0)


def test_each_player_decides_for_their_own_rider_and_the_next_sees_buttons(arrive, gm, server):
    gm("sceneStart", {"system": "midnight-riders"})
    host, riders = arrive().sit(gm), {}
    for rider in gm("session")["cards"][0]["parts"][:2]:
        code = host.invite(f"Player of {rider}")
        host.press("Close")
        riders[rider] = arrive(**PHONE).join(f" {code.lower()} ")
    seats = {table.client(server).seat_id: table for table in riders.values()}
    asked_alone = set()
    for _ in range(30):
        awaited = {each["seatId"] for each in gm("sessionMoves")["waitingFor"]}
        for seat_id, table in seats.items():
            expect(table.log.first).to_have_attribute("value", str(gm("session")["revision"]))
            expect(table.due.first).to_be_visible(visible=seat_id in awaited)
        if len(awaited) == 1 and awaited <= seats.keys():
            table = seats[next(iter(awaited))]
            table.page.wait_for_function("!document.querySelector('#turn:not(.mine)')")
            table.play(table.due.first)
            asked_alone |= awaited
        else:
            gm("movePlay", {"moveId": gm.moves()[0]["id"]})
        if asked_alone == seats.keys():
            return
    pytest.fail("Play never came to each rider.")


def test_the_gm_adds_edits_hides_and_removes_a_sheet_and_undoes_that(arrive, stage):
    host, guest = arrive(**PHONE).sit(stage), arrive().sit(stage.seat("Ana", "hero"))
    host.press("Add a sheet")
    host.dialog.get_by_label("Start from").select_option("Security guard (example)")
    host.field("sheet.cypherNpc.name").fill("Lurker")
    host.field("sheet.cypherNpc.level").fill("high")
    host.dialog.get_by_label("Keep it off stage").check()
    host.press("Add")
    expect(host.dialog.locator('[data-path="sheet.cypherNpc.level"]')).to_contain_text("whole number")
    host.field("sheet.cypherNpc.level").fill("7")
    assert overflow(host.page) == 0
    host.press("Add")
    expect(host.card("Lurker")).to_contain_text("Level 7")
    host.open_card("Lurker").press("Hide its figures")
    expect(guest.log.first).to_have_attribute("value", str(stage("session")["revision"]))
    expect(guest.page.locator("#room")).not_to_contain_text("Lurker")
    host.open_card("Lurker").press("Bring on stage")
    expect(guest.card("Lurker")).to_contain_text("Level ?")

    host.open_card("Guard").press("Edit")
    host.field("sheet.cypherNpc.name").fill("Captain")
    stage.put("cypherNpc", "foe", name="Guard", health=1)
    expect(host.card("Guard")).to_contain_text("Health 1/")
    host.press("Save")
    expect(guest.card("Captain")).to_contain_text("Health 1/")

    host.open_card("Captain").press("Remove", "Remove")
    expect(guest.card("Captain")).to_have_count(0)
    expect(host.page.locator("#title")).to_be_focused()
    host.press(re.compile("^Undo: .*removed Captain"))
    expect(guest.card("Captain")).to_have_count(1)
    expect(guest.page.locator("#log .undone")).to_contain_text("removed Captain")


def test_the_gm_gives_a_sheet_later_and_runs_an_encounter_with_a_secret_roll(arrive, stage):
    stage("sessionUpdate", {"physicalDice": True})
    host, guest = arrive().sit(stage), arrive().sit(stage.seat("Ana"))
    expect(guest.moves).to_contain_text("You have no sheet yet")
    host.press("Invite", "Change: Ana")
    host.dialog.get_by_label("Mara").check()
    host.press("Save", "Encounter", "Start")
    expect(guest.turn).to_contain_text("Mara must roll initiative")
    expect(host.due).to_have_count(0)
    host.moves.get_by_text("Stand in for a player").click()
    host.page.get_by_label("Real dice").fill("1")
    host.play(host.moves.locator(".others[open] > :not(summary)").first)
    expect(guest.turn.locator(".order [aria-current]")).to_have_count(1)

    host.page.get_by_label("Roll in secret").check()
    host.roll("1d1 + 41")
    expect(host.log.first).to_contain_text("42")
    expect(guest.log.first).to_contain_text("The GM rolled in secret.")
    host.press("Encounter", "End the encounter")
    expect(guest.turn.locator(".order")).to_have_count(0)
    # The 1 was an intrusion, which is Mara's to answer whether or not there is a fight.
    expect(guest.due).to_contain_text(["Accept the intrusion"])
    guest.play(guest.due.first)
    expect(guest.turn).to_be_hidden()


def test_what_is_ticked_as_secret_is_never_made_public(arrive, stage):
    stage.seat("Ana", "hero")
    host = arrive().sit(stage)
    host.page.get_by_label("Roll in secret").check()
    host.page.reload()
    expect(host.page.get_by_label("Roll in secret")).to_be_checked()
    revision = stage("session")["revision"]
    host.play(host.page.locator("#move-list > *", has_text="Guard attacks Mara").first)
    expect(host.page.locator("#notice")).to_contain_text("cannot be secret")
    expect(host.press("Dismiss", "Ask for a roll").page.locator("#notice")).to_contain_text(
        "cannot be secret"
    )
    assert stage("session")["revision"] == revision
    host.press("Leave", "Start an empty table")
    expect(host.page.get_by_label("Roll in secret")).not_to_be_checked()


def test_the_log_rolls_real_dice_and_draws_them_once(arrive, stage):
    stage("sessionUpdate", {"physicalDice": True})
    host = arrive().sit(stage)
    host.page.get_by_label("Real dice").fill("3 4")
    host.roll("2d6")
    expect(host.log.first.locator(".die text")).to_have_text(["3", "4"])
    expect(host.page.get_by_label("Real dice")).to_have_value("")

    stage.put("cypherNpc", "foe", name="Guard", health=1, armor=0)
    stage("encounterStart", {"sheetIds": ["hero", "foe"]})
    for words in "roll initiative", "mara attack guard pistol":
        stage("movePlay", {"moveId": stage.moves(words)[0]["id"], "faces": [16]})
    before, after = stage.log()[-1]["summary"].split(" d20 16.")
    expect(host.log.first.locator(".said > :last-child")).to_have_text(before + after)


def test_any_action_spends_nothing_unasked_and_offers_a_player_only_what_they_may_do(arrive, gm):
    gm.put("dimeStoriesCharacter", "hero", luck=2)
    gm.put("dimeStoriesNpc", "foe")
    table = arrive().sit(gm.seat("Ana", "hero")).press("Any action")
    menu = table.dialog.get_by_label("Action")
    expect(menu.locator('[value="dimeStoriesCheck"]')).to_have_count(1)
    menu.select_option("dimeStoriesDefend")
    table.press("Do it")
    assert (gm.log()[-1]["operation"], gm.sheets()["hero"]["luck"]) == ("dimeStoriesDefend", 2)

    gm("sessionUpdate", {"strict": True})
    table.page.reload()
    table.press("Any action")
    offered = set(menu.locator("option").evaluate_all("all => all.map((each) => each.value)"))
    assert "dimeStoriesAttack" in offered
    assert not offered & {
        "dimeStoriesCheck",
        *(id_ for id_, each in CATALOG.operations.items() if each.gm_decides),
    }


def test_house_rules_real_dice_and_any_action(arrive, stage):
    host = arrive(**PHONE).sit(stage).press("House rules")
    host.dialog.get_by_label("Allow real dice").check()
    host.dialog.get_by_text("Dime stories", exact=True).click()
    host.field("houseRules.dimeStories.tiesSucceed").check()
    host.press("Save")
    settings = stage("session")["settings"]
    assert settings["physicalDice"] is settings["houseRules"]["dimeStories"]["tiesSucceed"] is True

    for name in "Rat", "Bat", "Cat":  # A short list has no search.
        stage.put("cypherNpc", name.lower(), name=name)
    listed = host.find_move("mara attack guard")
    host.page.get_by_label("Real dice", exact=True).fill("13")
    found = stage("sessionMoves", search="mara attack guard", compact=True)["moves"]
    expect(listed).to_contain_text([move["text"] for move in found])
    host.play(listed.nth([m["operation"] for m in found].index("cypherAttack")))
    assert [die["face"] for die in stage.log()[-1]["dice"]] == [13]

    host.press("Any action")
    host.dialog.get_by_label("Action").select_option("midnightRidersGameCreate")
    host.press("Do it")
    expect(host.cards).to_have_count(6)


def test_calls_for_the_table_never_go_to_examples(arrive, gm):
    gm.put("cypherCharacter", "other", name="Odell")
    gm.put("cypherCharacter", "hero")
    gm.put("cypherNpc", "lurker", name="Lurker", hidden=True)
    ana = gm.seat("Ana", "hero")
    table = arrive().sit(ana).press("Any action")
    table.dialog.get_by_label("Action").select_option("cypherAttack")
    expect(table.dialog).not_to_contain_text("(example)")
    with table.page.expect_response("**/cypher/attack") as awaited:
        table.press("Do it")
    sent, payload = awaited.value.request.post_data_json, awaited.value.json()
    assert (sent["character"], sent["npc"]) == ({"id": "hero"}, {"id": "lurker"})
    assert (payload["diceSource"], payload["result"]["target"]) == ("FAIR", None)

    table.press("Any action")
    gm("seatRevoke", {"seatId": ana.seat_id})
    expect(table.page.locator("#farewell")).to_contain_text("no longer have your seat")
    expect(table.dialog).to_have_count(0)
    expect(table.page.locator("#room")).to_be_hidden()


def test_a_sheet_made_by_an_action_is_played_on_by_its_moves(arrive, gm):
    table = arrive().sit(gm).press("Any action")
    table.dialog.get_by_label("Action").select_option("midnightRidersGameCreate")
    table.press("Do it").play(table.due.first)
    (game,) = gm.sheets().values()
    assert game["event"] == 1


def test_an_evening_is_ended_downloaded_and_loaded_again(arrive, stage, server, tmp_path):
    host = arrive().sit(stage)
    host.page.get_by_label("Dice or words").fill("Night falls.")
    host.press("Say", "End the evening", "Cancel")
    assert not stage("session")["closed"]
    with host.page.expect_download() as awaited:
        host.press("End the evening", "End it")
    expect(host.status).to_have_text("Ended")
    expect(host.moves).to_be_hidden()
    file = awaited.value.path()
    assert json.loads(file.read_text("utf-8"))["closed"]

    expect(host.press("Leave").page.locator("#saved")).to_contain_text(re.compile(r"as GM · .*\d.* · ended"))

    later = arrive()
    (tmp_path / "notes.json").write_text("{}")
    later.page.get_by_label("Saved table").set_input_files(tmp_path / "notes.json")
    expect(later.page.locator("#notice .error").first).to_be_visible()
    later.idle().page.get_by_label("Saved table").set_input_files(file)
    expect(later.cards.locator("strong")).to_have_text(["Mara", "Guard"])
    expect(later.log.filter(has_text="Night falls.")).to_have_count(1)
    later.roll("1d1 + 41")
    expect(later.log.first).to_contain_text("42")


def test_a_double_click_counts_once(arrive, stage):
    def twice(name):
        """The second click comes when the first has been answered, as it does on a quick line."""
        box = host.idle().button(name)
        box.scroll_into_view_if_needed()
        box.hover()
        for count in (1, 2):
            host.page.mouse.down(click_count=count)
            host.page.mouse.up(click_count=count)
            host.idle()

    host = arrive().sit(stage)
    host.page.get_by_label("Dice or words").fill("1d6")
    twice("Roll")
    host.page.evaluate("for (const _ of [1, 2]) document.querySelector('#roll').click()")
    host.press("Add a sheet").button("Add").dblclick()
    host.press("Invite").dialog.get_by_label("Their name").fill("Ana")
    twice("Make the invites")
    kinds = [event["kind"] for event in stage.log()[3:]]
    assert kinds == ["ACTION", "ACTION", "SHEET_PUT", "SEAT_ISSUED", "INVITE_CREATED"]


def test_the_gms_seat_outlasts_leaving_a_closed_tab_and_a_lost_phone(arrive, server):
    host = arrive().start_scene("Cypher System").press("Leave")
    context = host.page.context
    host.page.close()
    host = Table(context.new_page())
    host.page.goto(server.url)
    host.press("Forget Cypher System")
    expect(host.dialog).to_contain_text("nobody can run this table again")
    host.press("Cancel", "Go back to Cypher System as GM", "Invite", "Recovery code: GM", "Make a new one")

    new_phone = arrive().join(host.dialog.locator(".code").inner_text())
    expect(new_phone.button("End the evening")).to_be_visible()
    expect(host.page.locator("#farewell")).to_contain_text("moved to another device")


def test_removing_a_player_asks_first_and_tells_them_what_to_do(arrive, stage):
    host, guest = arrive().sit(stage), arrive().sit(stage.seat("Ana", "hero"))
    host.press("Invite", "Remove: Ana")
    expect(host.dialog).to_contain_text("Remove Ana from the table?")
    assert len(stage("session")["seats"]) == 2
    host.press("Remove")
    expect(guest.page.locator("#farewell")).to_contain_text(re.compile("seat as Ana.*removed.*new code"))
    expect(guest.page.locator("#saved")).to_be_hidden()
    expect(guest.moves).to_be_hidden()


def test_a_spectator_reads_the_whole_log_and_has_nothing_to_press(arrive, gm):
    for line in range(60):
        gm("notePost", {"text": f"Line {line}"})
    guest = arrive().sit(gm.seat("Sam", role="SPECTATOR"))
    expect(guest.log).to_have_count(50)
    guest.press("Show earlier")
    assert guest.log.evaluate_all("all => all.map((each) => each.value)") == list(range(62, 0, -1))
    expect(guest.page.locator("#room button:visible")).to_have_text(["People", "Leave", "Download the log"])


@pytest.mark.parametrize(
    ("code", "cause"),
    [("AAAAA-AAAAA", "code"), ("{id}:gm." + "0" * 64, "no seat"), ("0" * 32 + ":{token}", "no such session")],
)
def test_a_bad_code_is_explained(arrive, gm, code, cause):
    table = arrive().join(code.format(id=gm.session_id, token=gm.token))
    expect(table.page.locator("#join-form").get_by_role("alert")).to_contain_text(cause)


def test_an_open_sheet_follows_the_table(arrive, stage):
    host = arrive().sit(stage).open_card("Guard")
    stage.put("cypherNpc", "foe", name="Guard", health=1)
    expect(host.dialog).to_contain_text("Health 1/")
    stage("sheetDelete", {"sheetId": "foe"})
    expect(host.dialog).to_have_count(0)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("2d6 + 1 fire", "ACTION"), (" D20", "ACTION"), ("Doors open", "NOTE"), ("3 dwarves come in", "NOTE")],
)
def test_enter_rolls_dice_and_says_words(arrive, gm, text, kind):
    table = arrive().sit(gm)
    table.page.get_by_label("Dice or words").fill(text)
    table.idle().page.keyboard.press("Enter")
    expect(table.log).to_have_count(2)
    assert gm.log()[-1]["kind"].startswith(kind)


def test_real_dice_are_typed_as_they_are_printed_and_a_slip_is_told_in_plain_words(arrive, gm):
    gm("sessionUpdate", {"physicalDice": True})
    table = arrive().sit(gm)
    table.page.get_by_label("Real dice").fill("4 o")
    table.roll("2d10")
    expect(table.page.locator("#notice")).to_contain_text("“o” is not the face of a die.")
    table.page.get_by_label("Real dice").fill("4 0")
    table.roll("2d10")
    expect(table.log.first.locator(".die text")).to_have_text(["4", "10"])


def test_a_roll_is_asked_of_the_living_and_shows_its_notation(arrive, gm):
    fallen = gm.put("cypherCharacter", "fallen", name="Odell")
    gm("cypherDamageDeal", {"character": fallen, "amount": 200})
    gm.put("cypherCharacter", "hero", name="Mara")
    guest = arrive().sit(gm.seat("Ana", "fallen", "hero"))
    host = arrive().sit(gm).press("Ask for a roll")
    host.dialog.get_by_label("Roll", exact=True).select_option("cypherTask")
    expect(host.field("request.cypherTask.character")).to_have_value("Mara")
    host.dialog.get_by_label("Roll", exact=True).select_option("diceRoll")
    host.dialog.get_by_label("What for").fill("Luck")
    host.field("request.diceRoll.notation").fill("3d8+1")
    host.press("Ask")
    expect(guest.due).to_contain_text([re.compile(r"Mara.*Luck.*3d8 ?\+ ?1")])


def test_each_rider_has_a_row_on_the_card_which_names_the_winner(arrive, gm):
    gm("sceneStart", {"system": "midnight-riders"})
    while moves := [each for each in gm.moves() if each["due"]]:
        gm("movePlay", {"moveId": moves[0]["id"]})
    (game,) = gm.sheets().values()
    table = arrive(viewport={"width": 700, "height": 800}).sit(gm)
    expect(table.cards).to_contain_text(f"Won by {game['winners'][0]}")
    rows = [
        {each.bounding_box()["y"] for each in table.cards.locator(".figure", has_text=rider["name"]).all()}
        for rider in game["riders"]
    ]
    assert all(len(row) == 1 for row in rows)
    assert len(set().union(*rows)) == len(rows)


def test_the_keyboard_is_enough(arrive):
    table = arrive().idle()
    keyboard = table.page.keyboard
    tab_to(table.page.locator("#scenes button", has_text="Dime Stories"))
    keyboard.press("Enter")
    expect(table.due.first).to_be_visible()
    tab_to(table.idle().cards.first.get_by_role("button"))
    keyboard.press("Enter")
    expect(table.dialog).to_be_visible()
    keyboard.press("Escape")
    expect(table.cards.first.get_by_role("button")).to_be_focused()
    move = table.due.first
    while move.evaluate("node => node.tagName") == "DETAILS":
        tab_to(move.locator("> summary"))
        keyboard.press("Enter")
        # The options arrive later, and the button above them is then drawn again.
        expect(move.locator("> :is(details, button), > .options > fieldset").first).to_be_visible()
        move = move.locator("> :is(details, button), > .options > .go").first
    tab_to(move)
    keyboard.press("Enter")
    expect(table.log.first.locator(".die").first).to_be_visible()
    expect(table.moves.get_by_role("heading")).to_be_focused()


def test_both_views_work_under_a_path_prefix(arrive):
    with Server(root_path="/games") as prefixed:
        home = f"{prefixed.url}/games".replace("127.0.0.1", "table.test")
        table = arrive(url=home)
        urls = []
        table.page.on("request", lambda request: urls.append(request.url))
        code = table.start_scene("Dime Stories").invite("Ana")
        expect(table.dialog).to_contain_text(f"{home}/#join={code}")
        expect(table.dialog.get_by_role("img", name="QR code")).to_be_visible()
        table.press("Close").page.get_by_role("link", name="Explorer").click()
        expect(table.page.get_by_role("region", name="Odds")).to_contain_text("mean")
        assert {url.split("/")[3] for url in urls if url.startswith("http")} == {"games"}


@pytest.mark.parametrize("body", [{}, {"text": ""}, {"text": "x" * 301}, [1]])
def test_a_qr_code_needs_a_short_text(server, body):
    assert server.http.post("/assets/qr-code", json=body).json()["code"] == "INVALID_INPUT"
