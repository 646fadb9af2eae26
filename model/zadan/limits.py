"""How large an input may be. Each limit is far above real use."""

LINE_LENGTH = 4 * 2**20  # characters in a line of text, or in one JSON object
NOTE_LENGTH = 2_000  # characters in a typed line, without its comment
WORKBOOK = 2**28  # bytes in a spreadsheet, unpacked. Its texts are held in memory.
NESTING = 50  # levels of arrays, objects and tables
DECK_SIZE = 1_000
TARGET = 1_000
GAME_LENGTH = 100_000  # moves in one game
SMALL_FILE = 2**20  # characters in a file that is read whole: a profile or a rulebook
NAME_LENGTH = 100  # characters in a player's name
TITLE_LINES = 50  # lines of titles and settings above a header
OPEN_GAMES = 50_000  # games of one file that are followed at once
ENDED_GAMES = 500  # games that are remembered after their end, in case a line for one comes late
