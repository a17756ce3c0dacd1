"""All that a game imports: operations, sheets, dice, reasons, refusals, cards, moves and encounters."""

from rulekeeper.dice import Band, Comparison, Dice, Die, Labels, Ranking, RolledDice, SeededFaces, Source
from rulekeeper.dice.odds.weighing import WeighedDice
from rulekeeper.engine.catalog import Catalog
from rulekeeper.engine.data.cards import Card, Figure
from rulekeeper.engine.data.encounter import Encounter
from rulekeeper.engine.data.marks import EverySheet, GmDecides, GmOnly, Secret, SecretUnlessZero
from rulekeeper.engine.data.models import (
    Alternatives,
    Json,
    Model,
    Name,
    Rolling,
    Text,
    capitalized,
    find,
    repeated,
)
from rulekeeper.engine.data.roles import Actor, Ally, Target
from rulekeeper.engine.data.sheets import (
    Concealable,
    Fault,
    PlayerSheet,
    Sheet,
    SheetId,
    require_legal,
    require_no_faults,
)
from rulekeeper.engine.match.match import Match
from rulekeeper.engine.match.offers import Offer
from rulekeeper.engine.pasting import plain_text
from rulekeeper.engine.processes import follow_parent
from rulekeeper.engine.rulebook import Rulebook
from rulekeeper.engine.rules.encounters import Call, EncounterRules, Scores
from rulekeeper.engine.rules.moves import Move, Position, with_house_rules
from rulekeeper.engine.rules.narration import Modifier, Narrator
from rulekeeper.engine.rules.odds import Chance, Judged, Odds, ValueChance, Verdict, odds_of
from rulekeeper.engine.rules.operations import Condition, Operation, action, calculation, lookup
from rulekeeper.engine.rules.previews import Preview
from rulekeeper.engine.rules.refusals import require, violation
from rulekeeper.engine.rules.table import Table
from rulekeeper.engine.rules.tactics import USELESS, Candidate, Strategy, Tactics
from rulekeeper.engine.rules.trials import chance_of
from rulekeeper.engine.rules.variants import Reply, Variant, compare_variants
from rulekeeper.engine.spelling import fold, nearest
from rulekeeper.engine.system import Scene, System
from rulekeeper.errors import Choice, Refusal
from rulekeeper.limits import Budget, Limit

__all__ = [
    "USELESS",
    "Actor",
    "Ally",
    "Alternatives",
    "Band",
    "Budget",
    "Call",
    "Candidate",
    "Card",
    "Catalog",
    "Chance",
    "Choice",
    "Comparison",
    "Concealable",
    "Condition",
    "Dice",
    "Die",
    "Encounter",
    "EncounterRules",
    "EverySheet",
    "Fault",
    "Figure",
    "GmDecides",
    "GmOnly",
    "Json",
    "Judged",
    "Labels",
    "Limit",
    "Match",
    "Model",
    "Modifier",
    "Move",
    "Name",
    "Narrator",
    "Odds",
    "Offer",
    "Operation",
    "PlayerSheet",
    "Position",
    "Preview",
    "Ranking",
    "Refusal",
    "Reply",
    "RolledDice",
    "Rolling",
    "Rulebook",
    "Scene",
    "Scores",
    "Secret",
    "SecretUnlessZero",
    "SeededFaces",
    "Sheet",
    "SheetId",
    "Source",
    "Strategy",
    "System",
    "Table",
    "Tactics",
    "Target",
    "Text",
    "ValueChance",
    "Variant",
    "Verdict",
    "WeighedDice",
    "action",
    "calculation",
    "capitalized",
    "chance_of",
    "compare_variants",
    "find",
    "fold",
    "follow_parent",
    "lookup",
    "nearest",
    "odds_of",
    "plain_text",
    "repeated",
    "require",
    "require_legal",
    "require_no_faults",
    "violation",
    "with_house_rules",
]
