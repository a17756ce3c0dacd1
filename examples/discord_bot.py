"""A Discord bot that can play any of Rulekeeper's games, and knows none of them. See docs/chat-bot.md."""

import asyncio
import logging
import os
import shelve
from contextlib import suppress
from uuid import uuid4

import aiohttp
import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

MAX_MESSAGE, MAX_CAPTION, MAX_CHOICE, MAX_ITEMS = 2000, 80, 100, 25  # Discord's limits.
MY_MOVES = "my-moves"  # The id of that button. Any other has the id of its move.
NO_PINGS = discord.AllowedMentions.none()


class Refused(app_commands.AppCommandError):
    def __init__(self, message: str, code: str | None = None):
        super().__init__(message)
        self.code = code


def cut(text: str, length: int) -> str:
    """From the middle, since moves that begin alike differ at the end."""
    return text if len(text) <= length else f"{text[: length // 2 - 1]}…{text[-length // 2 :]}"


def seat_key(chat: Interaction) -> str:
    return f"{chat.channel_id}:{chat.user.id}"


def label(move: dict) -> str:
    chance = move["success"] and f"{move['success']['probability']:.0%}"
    return " · ".join(filter(None, [move["text"], move["cost"], chance]))


def message(*lines: str, buttons=()) -> dict:
    view, text = discord.ui.View(), discord.utils.escape_markdown("\n".join(lines), ignore_links=False)
    for caption, custom_id in buttons[:MAX_ITEMS]:
        view.add_item(discord.ui.Button(label=cut(caption, MAX_CAPTION), custom_id=custom_id))
    view.stop()  # Presses go to `on_interaction`, so buttons outlive a restart.
    return {"content": cut(text, MAX_MESSAGE), "view": view, "allowed_mentions": NO_PINGS}


class Table(commands.Cog):
    def __init__(self, http: aiohttp.ClientSession, seats: shelve.Shelf):
        self.http, self.seats = http, seats

    async def cog_load(self):
        games = [Choice(name=g["title"], value=g["id"]) for g in await self.api("/systems") if g["scene"]]
        app_commands.choices(game=games[:MAX_ITEMS])(self.table)

    async def api(self, path: str, body: dict | None = None, seat: dict | None = None, key="", **query):
        """GET, or POST a body. A second try has the same idempotency key, so a change is made once."""
        method, headers = ("GET", {}) if body is None else ("POST", {"Idempotency-Key": key or str(uuid4())})
        if seat:
            path, headers["Authorization"] = f"/sessions/{seat['id']}{path}", f"Bearer {seat['token']}"
        for _ in range(2):
            with suppress(aiohttp.ClientError, TimeoutError):
                reply = await self.http.request(method, f"v1{path}", json=body, params=query, headers=headers)
                answer = await reply.json()
                if reply.ok:
                    return answer
                advice = f" Suggestion: {answer['suggestion']}" if answer["suggestion"] else ""
                raise Refused(answer["message"] + advice, answer["code"])
        raise Refused("Rulekeeper did not answer. Look at /sheet before you try again.")

    def seat_of(self, chat: Interaction) -> dict:
        if seat := self.seats.get(seat_key(chat)):
            return seat
        raise Refused("Begin a table with /table, or take a seat with /join.", "NOT_FOUND")

    async def offer(self, chat: Interaction, *lines: str, search: str = "") -> list[str]:
        """Show the user buttons for their due moves, or those that a search finds. Gives what play awaits."""
        listing = await self.api("/moves", seat=self.seat_of(chat), search=search)
        buttons = [(label(move), move["id"]) for move in listing["moves"] if search or move["due"]]
        waits = [each["text"] for each in listing["waitingFor"]]
        await chat.edit_original_response(**message(*lines, *waits, "/do finds more moves.", buttons=buttons))
        return waits

    async def act(self, chat: Interaction, path: str, body: dict, **terms):
        """Make a change. The user sees their seat's side of it, and the channel what players are told."""
        seat = self.seat_of(chat)
        number = (await self.api(path, body, seat, **terms))["event"]["number"]
        (event,) = (await self.api("/events", seat=seat, after=number - 1, limit=1))["events"]
        waits = await self.offer(chat, event["summary"])
        line = f"{number} · {event['seatName']}: {event.get('playerView', event)['summary']}"
        post = message(line, *waits, buttons=[("My moves", MY_MOVES)])
        await chat.followup.send(**post, suppress_embeds=True)

    async def interaction_check(self, chat: Interaction) -> bool:
        """Discord wants an answer within 3 seconds. This one is private, and is filled in later."""
        await chat.response.defer(ephemeral=True, thinking=True)
        return True

    async def cog_app_command_error(self, chat: Interaction, error: Exception):
        if not isinstance(error, Refused):
            logging.error("A command failed.", exc_info=error)
            error = Refused("The bot failed. Its log says why.")
        await chat.edit_original_response(**message(str(error)))

    @commands.Cog.listener()
    async def on_interaction(self, chat: Interaction):
        if chat.type is discord.InteractionType.component and await self.interaction_check(chat):
            button = chat.data["custom_id"]
            try:
                if button == MY_MOVES:
                    await self.offer(chat)
                else:
                    await self.act(chat, "/move-play", {"moveId": button}, key=f"{chat.message.id}:{button}")
            except Exception as error:
                await self.cog_app_command_error(chat, error)

    @app_commands.command(description="Begin a game's ready-made scene, with you as its GM.")
    async def table(self, chat: Interaction, game: str):
        made = (await self.api("/sessions", {}))["result"]
        gm, codes = {"id": made["session"]["id"], "token": made["token"]}, []
        scene = (await self.api("/scene-start", {"system": game}, gm))["result"]["text"]
        for card in (await self.api("", seat=gm))["cards"]:
            for part in (card["parts"] or [None]) if card["forPlayers"] else []:
                name, holdings = part or card["name"], [{"sheetId": card["sheetId"], "part": part}]
                issued = await self.api("/seat-issue", {"name": name, "holdings": holdings}, gm)
                terms = {"seatId": issued["result"]["seat"]["id"], "lifetimeSeconds": 86400}
                invite = await self.api("/invite-create", terms, gm)
                codes.append(f"{name}: /join {invite['result']['code']}")
        self.seats[seat_key(chat)] = gm
        await self.offer(chat, scene, "Give each player one code. It works once, within a day.", *codes)

    @app_commands.command(description="Take a seat by its code.")
    async def join(self, chat: Interaction, code: str):
        joined = (await self.api("/sessions/join", {"code": code}))["result"]
        self.seats[seat_key(chat)] = {"id": joined["sessionId"], "token": joined["token"]}
        await self.offer(chat, f"You play as {joined['seat']['name']}.")

    @app_commands.command(description="Roll dice, such as 4d6kh3 or 1d20+5>=15. The GM may roll in secret.")
    async def roll(self, chat: Interaction, notation: str, secret: bool = False):
        try:
            await self.act(chat, "/dice/roll", {"notation": notation}, secret=str(secret).lower())
        except Refused as refusal:
            if secret or refusal.code != "NOT_FOUND":  # Dice roll with no table too.
                raise
            summary = (await self.api("/dice/roll", {"notation": notation}))["summary"]
            await chat.edit_original_response(**message("Rolled."))
            await chat.followup.send(**message(f"{chat.user.display_name}: {summary}"), suppress_embeds=True)

    @app_commands.command(description="Make a move. Type a few words, and choose one.")
    async def do(self, chat: Interaction, move: app_commands.Range[str, 1, MAX_CHOICE]):
        try:
            await self.act(chat, "/move-play", {"moveId": move})
        except Refused as refusal:
            if refusal.code != "INVALID_INPUT":  # Words, sent without choosing a suggestion.
                raise
            await self.offer(chat, f'You typed "{move}".', search=move)

    @do.autocomplete("move")
    async def suggest(self, chat: Interaction, typed: str) -> list[Choice[str]]:
        """Suggestions cannot be deferred, so this gives up early."""
        moves = []
        with suppress(Refused, TimeoutError):
            listing = self.api("/moves", seat=self.seat_of(chat), search=typed)
            moves = (await asyncio.wait_for(listing, 2))["moves"][:MAX_ITEMS]
        return [Choice(name=cut(label(move), MAX_CHOICE), value=move["id"]) for move in moves]

    @app_commands.command(description="See your sheet, or another by its name.")
    async def sheet(self, chat: Interaction, name: str = ""):
        session = await self.api("", seat=self.seat_of(chat))
        own = {h["sheetId"] for s in session["seats"] if s["id"] == session["viewer"] for h in s["holdings"]}
        cards = [card for card in session["cards"] if name or not own or card["sheetId"] in own]
        texts = [card["text"] for card in cards if name.strip().casefold() in card["name"].casefold()]
        await chat.edit_original_response(**message("\n\n".join(texts) or "There is no such sheet."))

    @app_commands.command(description="Take back the newest change.")
    async def undo(self, chat: Interaction):
        await self.act(chat, "/event-undo", {})


async def main():
    url = os.environ.get("RULEKEEPER_URL", "http://127.0.0.1:8000").rstrip("/") + "/"
    headers = {"X-API-Key": os.environ.get("RULEKEEPER_API_KEY", "")}
    http = aiohttp.ClientSession(url, headers=headers, timeout=aiohttp.ClientTimeout(10))
    async with http, commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True)) as bot:
        with shelve.open("rulekeeper-seats") as seats:
            await bot.login(os.environ["DISCORD_TOKEN"])
            await bot.add_cog(Table(http, seats))
            await bot.tree.sync()
            await bot.connect()


if __name__ == "__main__":
    os.umask(0o077)  # The file holds seats' tokens.
    discord.utils.setup_logging()
    asyncio.run(main())
