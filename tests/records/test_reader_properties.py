"""Whatever we write reads back the same, and any bytes give a result or a clear error."""

import io
import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from zadan import Game, InputError, Profile
from zadan.catalog import QUESTIONS
from zadan.game.profile_file import parse_profile, profile_text
from zadan.game.words import CARDS
from zadan.records.compare import FIELDS
from zadan.records.notation import to_json_lines, to_notation
from zadan.records.reader import read_source
from zadan.records.typed_lines import FIRST_WORDS
from zadan.text.decoding import read_lines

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


def read(content):
    return [source.line for source in read_source(io.BytesIO(content), "game")]


@given(records(), st.sampled_from([None, 0, 2]))
def test_json_reads_back(record, indent):
    assert read(to_json_lines(record).encode()) == record
    assert read(json.dumps(record, indent=indent).encode()) == record


@given(records())
def test_the_typed_notation_reads_back(record):
    header, *moves = read(to_notation(record).encode())
    assert [{"first": 0} | header, *moves] == record


@given(profiles)
def test_profiles_read_back(profile):
    assert parse_profile(profile_text(profile).splitlines(), "profile") == profile


@given(
    st.lists(st.text(st.characters(categories=["L", "N", "P", "Zs"])), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_lines_read_back(lines, encoding, end):
    content = "".join(line + end for line in lines).encode(encoding)
    assert list(read_lines(io.BytesIO(content), "text")) == list(enumerate(lines, 1))


words = st.sampled_from([*FIRST_WORDS, *FIELDS, *CARDS, *QUESTIONS, "0", "1", "3", "-", "=", "#"])
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
word_lines = st.lists(st.lists(words, max_size=4).map(" ".join), max_size=5).map("\n".join)


@settings(max_examples=300)
@given(st.binary() | word_lines.map(lambda text: f"players 2\n{text}".encode()))
def test_any_bytes_are_judged_or_refused(judged, content):
    try:
        assert judged(content).table.snapshot()["phase"]
    except InputError as error:
        assert error.file == "game"


@settings(max_examples=300)
@given(records(), st.data())
def test_any_value_anywhere_in_a_record_is_judged_or_refused(judged, record, data):
    line = data.draw(st.sampled_from(record))
    table = data.draw(st.sampled_from([line, line["state"]]))
    table[data.draw(st.sampled_from([*table, "refused", "house"]))] = data.draw(json_values)
    try:
        assert judged(to_json_lines(record)).number <= len(record)
    except InputError as error:
        assert 1 <= error.line <= len(record)


@settings(max_examples=300)
@given(st.binary() | word_lines.map(lambda text: f"[house]\n{text}".encode()))
def test_any_bytes_are_a_profile_or_refused(content):
    with suppress(InputError):
        lines = [text for _, text in read_lines(io.BytesIO(content), "profile")]
        assert parse_profile(lines, "profile").readings.keys() == QUESTIONS.keys()
