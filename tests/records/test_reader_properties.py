"""Every way of writing a game gives the same record, and no false claim ever passes."""

import csv
import gzip
import io
import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zadan import Game, InputError, Profile, catalog, read_records
from zadan.catalog import QUESTIONS
from zadan.game.profile_file import parse_profile, profile_text
from zadan.game.titles import words_of
from zadan.game.words import CARDS, CARDS_ZH, MOVES, MOVES_ZH
from zadan.records.compare import FIELDS
from zadan.records.notation import to_json_lines, to_notation
from zadan.records.reader import read_stream
from zadan.text.decoding import read_lines

CHINESE = dict(zip(CARDS + MOVES, CARDS_ZH + MOVES_ZH, strict=True))
NAMES = ["Ann", "Bo#12", "小明", "J.R.", "Big C (host)", "Renée", "老王", "Duck", "A", "P10"]
DECORATIONS = [
    *("{}", "{n}. {}", "{n}) {}", "#{n} {}", "{n}、{}", "- {}", "> {}", "**{}**", '"{}"'),
    *("| {} |", "[20:1{n}] {}", "2025-03-01 {}", "{} (20:1{n})", "Round {n}: {}", "({})", "{}!"),
    *("`{}`", "_{}_", "第{n}轮（{}）", "{}  # a comment", "\n{}", "{}\n---"),
]
# After these a line may be refused, but it must never be dropped.
DISGUISES = [
    *("Note: {}", "{} (I think)", "<li>{}</li>", "INFO {}", "a) {}", "{n} {}", "Game {n} - {}"),
    *("Title\n{}", "{}\nTitle", "第{n}局 {}", "#N/A,{}", "| #REF! | {} |", "{} #tag", "所以{}吧"),
]


class Writer:
    """Plays a random game, and notes it in a way of its own."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        players = random.randint(2, 5)
        self.names = random.sample(NAMES, players)
        self.game = Game(players, Profile(target=3), seed=seed, first=random.randrange(players))
        self.states = [self.game.state()]
        while len(self.states) < 25 and (legal := self.game.legal_moves()):
            kind = random.choice(["agree", "agree", "swap", "guess"])
            self.game.play(random.choice([move for move in legal if move.kind == kind] or legal))
            self.states.append(self.game.state())
        self.header, *self.moves = self.game.record()

    def either(self, *forms, **values):
        return self.random.choice(forms).format(**values)

    def word(self, word):
        return self.either(word, word.title(), CHINESE[word])

    def who(self, seat):
        return self.either(
            "{name}", "{name}", "seat {seat}", "{seat}号", name=self.names[seat], seat=seat
        )

    def cards(self, line):
        return self.either(" ", ", ", "、").join(
            map(self.word, line.get("draws") or [line.get("egg")])
        )

    def head(self):
        names, first = ", ".join(self.names), self.names[self.header["first"]]
        return [
            self.either("players {names}", "Players: {names}", "玩家：{names}", names=names),
            self.either("target 3", "play to 3", "目标：3"),
            self.either("first {first}", "{first} starts", "先手：{first}", first=first),
        ]

    def scores(self, scores):
        named = ", ".join(f"{name} {score}" for name, score in zip(self.names, scores, strict=True))
        values = {
            "named": named,
            "spaced": " ".join(map(str, scores)),
            "joined": ":".join(map(str, scores)),
        }
        forms = (
            "scores {spaced}",
            "Scores: {named}",
            "比分 {joined}",
            "Final score {joined}",
            "最终比分：{named}",
        )
        return self.either(*forms, "{named}", "Result: {joined}", **values)

    def winner(self, seat):
        return self.either(
            "Winner: {who}", "{who} wins", "{who}获胜", "{who}赢了", who=self.who(seat)
        )

    def move(self, line, before, after):
        kind = line["move"]
        if kind == "deal" and "unlucky" not in line["draws"] and self.random.random() < 0.5:
            hands = [f"{self.who(seat)} {self.word(egg)}" for seat, egg in enumerate(after["eggs"])]
            return f"{self.word(kind)}: " + ", ".join(self.random.sample(hands, len(hands)))
        if kind == "deal":
            return f"{self.word(kind)} {self.cards(line)}"
        text = f"{self.who(line['seat'])} {self.word(kind)}"
        if kind == "agree":
            return (
                self.either("{text}", "all agree", "都同意", text=text)
                if after["phase"] != "respond"
                else text
            )
        if kind == "guess":
            is_right = before["eggs"][line["seat"]] == line["egg"]
            outcomes = (", correct", "，猜对了") if is_right else (" (wrong)", "，猜错")
            return f"{text} {self.cards(line)}" + self.either("", *outcomes)
        return f"{text} {self.cards(line)}"

    def notes(self):
        """By move: its line, and true claims."""
        for line, before, after in zip(self.moves, self.states, self.states[1:], strict=False):
            claims = [self.scores(after["scores"])] * (self.random.random() < 0.3)
            yield [self.move(line, before, after), *claims, *map(self.winner, after["winners"])]

    def decorated(self, line, patterns=DECORATIONS):
        return self.random.choice(patterns).format(line, n=self.random.randint(1, 9))

    def typed(self):
        return "\n".join(
            [*self.head(), *(self.decorated(n) for move in self.notes() for n in move)]
        )

    def table(self):
        columns = self.random.sample(
            ["game", "round", "player", "move", "cards", "scores", "mood"], 7
        )
        rows = [{"move": "players", "cards": ", ".join(self.names)}, {"move": "target", "cards": 3}]
        rows.append({"move": "first", "cards": self.names[self.header["first"]]})
        for line, state in zip(self.moves, self.states[1:], strict=True):
            row = {"move": self.word(line["move"]), "round": 1, "mood": "fine"}
            row |= (
                {"player": self.either(self.who(line["seat"]), str(line["seat"]))}
                if "seat" in line
                else {}
            )
            row |= {"cards": self.cards(line)} if line["move"] != "agree" else {}
            rows.append(row | {"scores": ":".join(map(str, state["scores"]))})
        cells = [columns, *([str(row.get(column, "")) for column in columns] for row in rows)]
        if (delimiter := self.either(",", ";", "\t", "|")) == "|":
            cells.insert(1, ["---"] * len(columns))
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(cells)
        return text.getvalue()

    def as_json(self):
        lines = [self.header | {"names": self.names}]
        for line, state in zip(self.moves, self.states[1:], strict=True):
            lines += self.random.choice(
                [[line | {"state": state}], [line | state], [line, {"state": state}]]
            )
        indent = self.random.choice([None, 1])
        return self.random.choice([to_json_lines(lines), json.dumps(lines, indent=indent)])


@pytest.mark.parametrize("way", [Writer.typed, Writer.table, Writer.as_json])
def test_every_way_of_writing_a_game_gives_the_same_record(tmp_path, way):
    for seed in range(40):
        writer = Writer(seed)
        content = (text := way(writer)).encode(writer.either("utf-8", "utf-8-sig", "utf-16"))
        (tmp_path / "game").write_bytes(writer.random.choice([content, gzip.compress(content)]))
        (record,) = read_records(tmp_path / "game")
        plain = [
            {key: line[key] for key in ("move", "seat", "egg", "draws") if key in line}
            for line in record
        ]
        assert list(filter(None, plain)) == writer.moves, text
        assert Game.from_record(record).record() == [
            writer.header | {"names": writer.names},
            *writer.moves,
        ]


def test_no_false_claim_passes_wherever_it_stands_and_however_it_is_decorated(judged):
    for seed in range(60):
        writer = Writer(seed)
        head, notes = writer.head(), list(writer.notes())
        for _ in range(8):
            at = writer.random.choice([len(notes), writer.random.randint(1, len(notes))])
            state = writer.states[at]
            losers = [seat for seat in range(len(writer.names)) if seat not in state["winners"]]
            scores = [score + 3 * (seat == 0) for seat, score in enumerate(state["scores"])]
            claim = writer.random.choice(
                [writer.scores(scores), writer.winner(writer.random.choice(losers))]
            )
            claim = writer.decorated(claim, writer.random.choice([DECORATIONS, DISGUISES]))
            after = writer.either("", "\n", "\nGame 2\n") + "\n".join(head) * writer.random.randint(
                0, 1
            )
            lines = [*head, *(line for move in notes[:at] for line in move), claim, after]
            # Scores of 3 or more cannot open a game to 3, so the claim is false in every reading.
            text = "\n".join(writer.random.choice([lines, lines, [claim, *lines[:-2]]]))
            with suppress(InputError):
                assert judged(text).fault, text


profiles = st.builds(
    Profile,
    st.fixed_dictionaries({q.id: st.sampled_from(q.reading_ids) for q in QUESTIONS.values()}),
    st.none() | st.integers(1, 1000),
    st.none() | st.dictionaries(st.sampled_from(CARDS[:-1]), st.integers(1, 20), min_size=1),
)


@st.composite
def records(draw):
    """A game with the whole state claimed on every line."""
    players = draw(st.integers(2, 10))
    first, seed = draw(st.integers(0, players - 1)), draw(st.integers())
    game = Game(players, draw(profiles), first=first, seed=seed)
    states = [game.state()]
    for _ in range(draw(st.integers(0, 12))):
        if game.legal_moves():
            game.play(draw(st.sampled_from(game.legal_moves())))
            states.append(game.state())
    return [line | {"state": state} for line, state in zip(game.record(), states, strict=True)]


@settings(max_examples=40)
@given(records())
def test_what_zadan_types_reads_back(record):
    header, *moves = (
        each.line for _, each in read_stream(io.BytesIO(to_notation(record).encode()), "")
    )
    for line in record:
        phase = line["state"]["phase"]
        line["state"] = {
            name: v for name, v in line["state"].items() if phase in FIELDS[name].phases
        }
    assert [{"first": 0} | header, *moves] == record


@settings(max_examples=40)
@given(profiles)
def test_profiles_read_back(profile):
    assert parse_profile(profile_text(profile).splitlines(), "profile") == profile


KEYWORDS = [words_of(entry)[0] for entry in catalog.load("notation")["words"].values()]
words = st.sampled_from(
    [*KEYWORDS, *FIELDS, *CARDS, "tie", "0", "1", "3", "=", "#", ",", "|", "move", "Game 2", "9:10"]
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
word_lines = st.lists(st.lists(words, max_size=4).map(" ".join), max_size=5).map("\n".join)


@settings(max_examples=200)
@given(st.binary() | word_lines.map(lambda text: f"players 2\n{text}".encode()))
def test_any_bytes_are_judged_or_refused(judged, content):
    try:
        assert judged(content).table.snapshot()["phase"]
    except InputError as error:
        assert error.file == "game"


@settings(max_examples=200)
@given(records(), st.data())
def test_any_value_anywhere_in_a_record_is_judged_or_refused(judged, record, data):
    line = data.draw(st.sampled_from(record))
    table = data.draw(st.sampled_from([line, line["state"]]))
    others = ["refused", "house", "names", "correct", "wore", "all", "scores", "tie", "own"]
    table[data.draw(st.sampled_from([*table, *others]))] = data.draw(json_values)
    try:
        assert judged(to_json_lines(record)).number <= len(record)
    except InputError as error:
        assert 1 <= error.line <= len(record)


@settings(max_examples=100)
@given(st.binary() | word_lines.map(lambda text: f"[house]\n{text}".encode()))
def test_any_bytes_are_a_profile_or_refused(content):
    with suppress(InputError):
        lines = [text for _, text in read_lines(io.BytesIO(content), "profile")]
        assert parse_profile(lines, "profile").readings.keys() == QUESTIONS.keys()
