"""How large an input may be. Each limit is far above real use."""

LINE_LENGTH = 4 * 2**20  # characters in a line, or in a JSON object that spans lines
PROFILE_LINE = 2_000  # tomllib takes quadratic time on a long dotted key
NESTING = 50  # levels of arrays, objects and tables
DECK_SIZE = 1_000
TARGET = 1_000
GAME_LENGTH = 100_000  # moves in one game
SMALL_FILE = 2**20  # characters in a file that is read whole: a profile or a rulebook
NAME_LENGTH = 100  # characters in a player's name
TITLE_LINES = 50  # lines of titles and settings above a header
OPEN_GAMES = 50_000  # games of one file that are followed at once
ENDED_GAMES = 500  # games that are remembered after their end, in case a line for one comes late

# For a game with cards that nobody noted.
UNNOTED_POSSIBILITIES = 100_000  # held at once
UNNOTED_TRIES = 200_000  # runs of the rules in one game, and
UNNOTED_TRIES_A_LINE = 100  # so many more for each of its lines
