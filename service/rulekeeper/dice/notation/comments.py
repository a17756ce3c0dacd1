"""Where a comment starts, and the plain words that are refused as one because they ask for something."""

import re
from collections.abc import Sequence

from rulekeeper.dice.notation import advice, phrases
from rulekeeper.dice.notation.canonical import keep_text
from rulekeeper.dice.notation.refusals import invalid
from rulekeeper.dice.notation.text import trimmed
from rulekeeper.dice.notation.tree import Pool

_LETTER = r"[^\W\d_]"
# A run of letters that belongs to the notation, though a space comes before it. Not x-ray or d'or.
_KEYWORDS = rf"""
    (?! [xedr] [-.'’] (?!d[0-9%f]|[bw]\[) {_LETTER} )
    (?: x | r[or]? | cs | d | m(?:in?|ax?)(?=[0-9]) | e(?!\ +{_LETTER})
      | (?:x?df|(?<=d\ )f)? (?:k[hl]?|d[hl])* (?: x | (?:x?d|r[or]?|cs|e)(?=\ *[0-9<>=≤≥%]) )?
    ) (?!{_LETTER})
"""
_COMMENT = re.compile(
    rf"""
      x?[bw]\ *\[ | \[[^\[\]]*\] | d\ +f(?!{_LETTER}) | !\ +o(?!{_LETTER})
    | (?: [-+*/x({{,] \ * | (?:^|;) \ * (?:[0-9]+\ +)? ) (?:min|max|floor) (?=\ *\()
    | (?<![a-eg-z]) t[0-9]+ (?:\ *f[0-9]+)?
    | (?P<marked> \# )
    | (?P<plain> (?<=\ ) (?!{_KEYWORDS}) {_LETTER} )
    """,
    re.VERBOSE,
)
_LOST = re.compile(
    r"""
      (?P<dice> (?<![a-z0-9]) (?: [0-9]*d(?:[0-9]|%|f\b) | [0-9]+\ *d\ *[0-9] ) | [0-9]+d[0-9] )
    | (?<![a-z0-9]) (?: x\ * | k[hlm]? | d[hl] | r[orag] | min? | max? | p[hl] | cs | tl? | i[er] ) [0-9]+\b
    | (?: [-+*=≤≥] | [<>]=? | (?<![0-9])/ | \b(?:plus|minus|times|divided\ by) ) [ (]* (?=[0-9])
    """,
    re.VERBOSE,
)
_LIKE_A_MODIFIER = re.compile(r"[a-z]{1,4}[0-9]")
_ARITHMETIC = re.compile(r"(?:plus|minus|times|(?:divided|multiplied) by)\b|(?:half|halved|doubled|twice) *$")
_RANKS = re.compile(
    r"(?:highest|lowest|best|worst|top)(?: *$| +(?:of +)?[0-9])"
    r"|(?:keep|drop)(?: *$| +(?:the +)?(?:middle|ones|[0-9]))"
)
_REROLL = re.compile(r"\bre-?roll(?:ing|s)? +(?:(?:all|any|on) +)?(?:[0-9]|ones|twos|once|low)")
_EXPLODE = re.compile(r"explod(?:e|es|ing)\b")
_LONE_NUMBER = re.compile(r" *([-+]?) *([0-9]+) *")
_DICE_AFTER_MARK = re.compile(r"# *([0-9]*)(d[0-9][^ ]{0,40})")
_OR_A_COMMENT = "If it is a comment, start it with #."


def comment_start(normalized: str, start: int = 0) -> int:
    """Where the notation ends: at a `#`, at the first plain word after a space, or at the end."""
    for match in _COMMENT.finditer(normalized, start):
        # To a regular expression, ² and ½ are letters.
        if match["marked"] or (match["plain"] or "").isalpha():
            return match.start()
    return len(normalized)


def read_comment(text: str, normalized: str, start: int, pools: Sequence[Pool]) -> str | None:
    """The comment as it was typed. Plain words are refused if they hold something meant to be rolled."""
    if normalized.startswith("#", start):
        start += 1
    elif start < len(normalized):
        _refuse_modifier(normalized, start)
        _refuse_request(normalized, start, pools)
        _refuse_lost(normalized, start)
    return trimmed(text, normalized, start, len(text)) or None


def _refuse_modifier(normalized: str, start: int) -> None:
    instead = advice.for_modifiers(normalized, start)
    if instead or (_LIKE_A_MODIFIER.match(normalized, start) and not _LOST.match(normalized, start)):
        raise invalid(
            "This looks like a modifier that is not known here, and as a comment it would change nothing.",
            start,
            f"{instead or 'Modifiers are written as in 4d6kh3, 2d6ro1, 2d6! and 5d10cs>=8.'} {_OR_A_COMMENT}",
        )


def _refuse_request(normalized: str, start: int, pools: Sequence[Pool]) -> None:
    if unmet := _unmet_request(normalized, start, pools):
        words, instead = unmet
        raise invalid(
            f'"{words[0].strip(" ,.:")}" asks for something that could be done in more than one way here.',
            words.start(),
            f"{instead} {_OR_A_COMMENT}",
        )


def _unmet_request(normalized: str, start: int, pools: Sequence[Pool]) -> tuple[re.Match[str], str] | None:
    """Words that ask for what the dice do not do, with what to write. They may describe what the dice do."""
    for words in phrases.ADVANTAGE.finditer(normalized, start):
        keep = phrases.advantage_in(words)
        if not any(each.favors_high == keep.highest for pool in pools for each in pool.selection.keeps):
            return words, phrases.advice_on_advantage(keep)
    for words in phrases.KEEPING.finditer(normalized, start):
        keep = phrases.keep_in(words)
        if not any(phrases.describes(keep, pool) for pool in pools):
            return words, f"Write {keep_text(keep)} right after the dice that it is for."
    if (found := _RANKS.match(normalized, start)) and not any(pool.selection.keeps for pool in pools):
        return found, "Write kh, kl, dh or dl and a number right after the dice, as in 4d6kh3."
    if (found := _REROLL.search(normalized, start)) and not any(pool.reroll for pool in pools):
        return found, "Write ro1 right after the dice to reroll a 1 once, or rr1 to do so until it stops."
    if (found := _EXPLODE.match(normalized, start)) and not any(pool.explode for pool in pools):
        return found, "Write ! right after the dice to explode on the top face, or !o to do it once."
    if found := _ARITHMETIC.match(normalized, start):
        return (
            found,
            "Write the sign and the number, as in 2d6+3, 2d6*2 or 2d6/2. For two rolls, write 2 2d6.",
        )
    return None


def _refuse_lost(normalized: str, start: int) -> None:
    lost = list(_LOST.finditer(normalized, start))
    if lost:
        raise invalid(
            "Words after a space are a comment, so the dice or the number here would be lost.",
            lost[0].start(),
            "Put labels in brackets, as in 1d8[slashing]+1d6[fire], or start the comment with #."
            if any(each["dice"] for each in lost)
            else "Put the words after the whole roll, as in 1d20+2>=15 attack, or start the comment with #.",
        )


def refuse_bonus_alone(notation: str, comment: str) -> None:
    """Arithmetic needs no dice, but a signed number, or one with words, has lost its die."""
    number = _LONE_NUMBER.fullmatch(notation)
    if number and (dice := _DICE_AFTER_MARK.match(comment)):
        suggestion = f"To repeat a roll, write {number[2]} {dice[1] or 1}{dice[2]}."
    elif number and (number[1] or comment):
        suggestion = f"Write the die too, as in 1d20{number[1] or '+'}{number[2]}."
    elif comment and not comment.startswith("#"):
        suggestion = "Write the dice too, as in 1d20+5. After plain arithmetic, start a comment with #."
    else:
        return
    raise invalid("There is no die to roll.", len(notation) - len(notation.lstrip(" ")), suggestion)
