"""How large an input may be. Each limit is far above real use."""

LINE_LENGTH = 4 * 2**20  # characters in a line, or in a JSON object that spans lines
PROFILE_LINE = 2_000  # tomllib takes quadratic time on a long dotted key
NESTING = 50  # levels of arrays, objects and tables
DECK_SIZE = 1_000
TARGET = 1_000
GAME_LENGTH = 100_000  # moves in one game
SMALL_FILE = 2**20  # characters in a file that is read whole: a profile or a rulebook
