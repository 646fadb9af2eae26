"""The readings of `spec/questions.toml`, as the values that the fields of `Rules` take."""

from zadan.catalog import reading_number

SURVIVORS = reading_number("payout", "survivors")
SMASHED = reading_number("payout", "smashed")

SMASH = reading_number("unopposed", "smash")
VOID = reading_number("unopposed", "void")
STUCK = reading_number("unopposed", "stuck")

STAYS = reading_number("unopposed-hammer", "stays")
EARLIER_AGREER = reading_number("unopposed-hammer", "earlier-agreer")
PASSES_RIGHT = reading_number("unopposed-hammer", "passes-right")

HOLDER = reading_number("proposer-ban", "holder")
OPENER = reading_number("proposer-ban", "opener")
EVERY_PROPOSER = reading_number("proposer-ban", "every-proposer")

PER_PLAYER = reading_number("swap-limit", "per-player")
PER_TABLE = reading_number("swap-limit", "per-table")

REDRAW = reading_number("unlucky-egg", "redraw")
NO_EGG = reading_number("unlucky-egg", "no-egg")
WORN = reading_number("unlucky-egg", "worn")

WHEN_NEEDED = reading_number("reshuffle-time", "when-needed")
WHEN_EMPTY = reading_number("reshuffle-time", "when-empty")

REVEALED = reading_number("reshuffle-cards", "revealed")
EARLIER_ROUNDS = reading_number("reshuffle-cards", "earlier-rounds")
FACE_DOWN_TOO = reading_number("reshuffle-cards", "face-down-too")

FROM_HAMMER = reading_number("deal-order", "from-hammer")
AFTER_HAMMER = reading_number("deal-order", "after-hammer")
FROM_SEAT_0 = reading_number("deal-order", "from-seat-0")

PLAY_ON = reading_number("tie", "play-on")
SHARED_WIN = reading_number("tie", "shared-win")

HIGHER_WINS = reading_number("uneven-finish", "higher-wins")
IS_A_TIE = reading_number("uneven-finish", "is-a-tie")

TOGETHER = reading_number("guess-finish", "together")
GUESSER_FIRST = reading_number("guess-finish", "guesser-first")

ANYONE = reading_number("overtime-winner", "anyone")
TIED_ONLY = reading_number("overtime-winner", "tied-only")

ANY_LEAD = reading_number("overtime-target", "any-lead")
NEEDS_TARGET = reading_number("overtime-target", "needs-target")

ROUND_END = reading_number("lead-check", "round-end")
AFTER_PENALTY = reading_number("lead-check", "after-penalty")

FACE_UP = reading_number("used-cards", "face-up")
SWAPPED_UNSEEN = reading_number("used-cards", "swapped-unseen")
FACE_DOWN = reading_number("used-cards", "face-down")
