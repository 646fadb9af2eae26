"""Turns one server's own log into zadan's records. Copy it, and change it to fit your log.

    python convert.py server.log | zadan replay - --keep-going --quiet

Each line of the output has the number of the line that it came from, so zadan's messages point into
the log itself. An event that is not known here stops the run: it might have mattered.
"""

import json
import shlex
import sys
from pathlib import Path

CARDS = {
    "CH": "chicken",
    "DK": "duck",
    "QL": "quail",
    "OS": "ostrich",
    "RB": "rainbow",
    "RT": "rotten",
    "UN": "unlucky",
}
MOVES = ("DEAL", "PROPOSE", "AGREE", "SWAP", "GUESS")
NOT_ABOUT_THE_RULES = ("CHAT", "PING")


def to_line(table, event, values):
    if event == "START":
        names = values["players"].split(",")
        header = {"zadan": 1, "game": table, "players": len(names), "names": names}
        return header | {"first": values["starter"]}
    if event not in MOVES:
        raise ValueError(f"unknown event {event}")
    line = {"game": table, "move": event.lower()}
    if "by" in values:
        line["seat"] = values["by"]
    if "egg" in values:
        line["egg"] = CARDS[values["egg"]]
    if "cards" in values:
        line["draws"] = [CARDS[card] for card in values["cards"].split(",")]
    if "rejected" in values:
        line["refused"] = True
    if "scores" in values:
        # What the server believes. The more of it the log gives, the more can be checked.
        line["state"] = {"scores": [int(score) for score in values["scores"].split(",")]}
    return line


def convert(text):
    _time, table, event, *pairs = shlex.split(text)
    if event in NOT_ABOUT_THE_RULES:
        return ""
    return json.dumps(to_line(table, event, dict(pair.split("=", 1) for pair in pairs)))


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as log:
        for number, text in enumerate(log, 1):
            try:
                print(text.strip() and convert(text))
            except (KeyError, ValueError) as error:
                # A pipe hides this program's status, so hand zadan a line that it must refuse.
                print("not converted")
                sys.exit(f"{sys.argv[1]}:{number}: cannot convert this line: {error}")
