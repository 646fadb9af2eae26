"""What cannot be read is refused at its line, with the cause. Nothing is silently misread."""

import io
import itertools

import pytest

from zadan import InputError, limits, load_profile
from zadan.game.profile import NO_OVERRIDES
from zadan.records.reader import read_stream
from zadan.records.replay import Judgement, judge

HEADER = '{"zadan": 1, "players": 2}\n'
DEALT = "players 2\ndeal duck duck\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "no game"),
        ("\n# only a comment\n", None, "no game"),
        ("[]", None, "no game"),
        ("Dear diary\n", 1, "no game"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xd8\xd8", None, "not text|no game"),
        ("playres 3\n", 1, 'did you mean "players"'),
        ("reding tie=shared-win\nplayers 2\n", 1, 'did you mean "reading"'),
        ("first 2\nplayers 2\n", 1, "from 0 to 1"),
        ("0 agree\nplayers 2\n", 1, "must start with"),
        ("players 11\n", 1, "from 2 to 10"),
        ("players many\n", 1, "whole number"),
        ("players 2\nfirst 2\n", 2, "from 0 to 1"),
        ("players 2\nfirst 0\nfirst 1\n", 3, "twice"),
        ("players 2\nscores 10 0\n", 1, "from 0 to 9"),
        ("players 9\nscores 8 0 0 0 0 0 0 0 0\n", 1, "from 0 to 7"),
        ("players 2\nscores 1 1 1\n", 1, "needs 2 numbers"),
        ("players 2\nreading tei=play-on\n", 2, 'did you mean "tie"'),
        ("players 2\nreading tie=shared\n", 2, 'did you mean "shared-win"'),
        ("players 2\ndeck duck=2 鸭蛋=3\n", 2, "twice"),
        ("players 2\ndeck unlucky=2\n", 2, "from 0 to 1"),
        ("players 2\ndeck duck=600 quail=600\n", 2, "from 1 to 1,000"),
        ("players 2\ntarget 1001\n", 2, "from 1 to 1,000"),
        ("players 2\ndeal duk duck\n", 2, 'did you mean "duck"'),
        (DEALT + "0 propse duck\n", 3, 'did you mean "propose"'),
        (DEALT + "propose duck\n", 3, "number of the seat"),
        (DEALT + "0 propose\n", 3, "expected an egg"),
        (DEALT + "0 propose duck quail\n", 3, 'cannot read "quail"'),
        (DEALT + "1 agree duck\n", 3, 'cannot read "duck"'),
        (DEALT + "1.5 agree\n", 3, "a seat is a whole number"),
        (DEALT + "true agree\n", 3, "a seat is a whole number"),
        ("players 2\nmisdeal deal duck\ndeal duck duck\n", 3, "only a header"),
        (DEALT + "target 3\n", 3, "belongs to the header"),
        (DEALT + "expect eggs duck dukc\n", 3, 'did you mean "duck"'),
        ('{"move": "deal"}\n', 1, "needs a header"),
        ('{"zadan": 2, "players": 2}\n', 1, "upgrade"),
        ('{"zadan": true, "players": 2}\n', 1, "whole number"),
        ('{"players": 2}\n', 1, 'either "zadan"'),
        ('{"zadan": 1, "players": 2, "house": {"taget": 3}}\n', 1, 'did you mean "target"'),
        (HEADER + '{"move": "agree", "seat": true}\n', 2, "not true"),
        (HEADER + '{"move": "agree", "seat": 1.5}\n', 2, "not 1.5"),
        (HEADER + '{"move": "agree", "seat": "1"}\n', 2, "whole number"),
        (HEADER + '{"move": "agree", "seat": 0, "seat": 1}\n', 2, "twice"),
        (HEADER + '{"move": "agree", "seat": 0, "SEAT": 1}\n', 2, "twice"),
        (HEADER + '{"move": "deal", "draws": "duck"}\n', 2, "must be a list"),
        (HEADER + '{"move": "deal", "refused": "false"}\n', 2, "true or false"),
        (HEADER + '{"move": "deal"\n{"move": "deal"}\n', 2, "never closed"),
        (HEADER + '{"move": "deal",\n "draws": [duck]}\n', 3, "not JSON"),
        (HEADER + "0 agree\n", 2, "expected a JSON object"),
        ("[\n" + HEADER, 2, "cut short"),
        ('{"zadan": 1, "players": 2, "state": {"scores": [false, 0]}}', 1, "not false"),
        ('{"zadan": 1, "players": 2, "state": []}', 1, "must be a table"),
        pytest.param('{"zadan": ' + "9" * 5000 + "}", 1, "digits", id="huge number"),
        pytest.param('{"a": ' + "[" * 100_000, 1, "nested", id="deep object"),
        pytest.param("[" * 100_000, 1, "nested", id="deep array"),
    ],
)
def test_records(judged, text, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        judged(text)
    assert raised.value.file == "game"
    assert line is None or raised.value.line == line


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('[readings]\ntei = "play-on"\n', 2, 'did you mean "tie"'),
        ('[readings]\n\ntie = "sharedwin"\n', 3, 'did you mean "shared-win"'),
        ('[reading]\ntie = "play-on"\n', 1, 'did you mean "readings"'),
        ('tie = "shared-win"\n', 1, r"put \[readings\] above"),
        ("tie: shared-win\n[house]\n", 1, "not TOML"),
        ("[house]\ntaget = 3\n", 2, 'did you mean "target"'),
        ("[house]\ntarget = 0\n", 2, "from 1 to"),
        ("[house]\ntarget = true\n", 2, "not true"),
        ("[house]\ntarget = 2020-01-01\n", 2, "whole number"),
        ("[house]\ndeck = { chiken = 2 }\n", 2, 'did you mean "chicken"'),
        ("[house]\ndeck = { duck = -1 }\n", 2, "from 0 to"),
        ("[house]\ndeck = {}\n", 2, "from 1 to"),
        ("[readings]\ntie = shared-win\n", 2, "not TOML"),
        pytest.param("a = " + "[\n" * 5000, None, "nested|not TOML", id="deep"),
        pytest.param("a." * 100_000 + "a = 1", 1, "nested", id="long key"),
        pytest.param("[house]\ntarget" + ".a" * 990 + "=1", 2, "nested", id="deep key"),
        pytest.param("# no\n" * 300_000, None, "Is it the right one", id="huge"),
    ],
)
def test_profiles(tmp_path, text, line, cause):
    path = tmp_path / "profile.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause) as raised:
        load_profile(path)
    assert raised.value.file == str(path)
    assert line is None or raised.value.line == line


def test_a_misspelt_profile_name():
    with pytest.raises(InputError, match='did you mean "as-printed"'):
        load_profile("as-printd")


class Generated(io.RawIOBase):
    """A file that is made as it is read."""

    def __init__(self, chunks):
        self.chunks, self.rest = iter(chunks), b""

    def readable(self):
        return True

    def readinto(self, buffer):
        self.rest = self.rest or next(self.chunks, b"")
        size = min(len(buffer), len(self.rest))
        buffer[:size], self.rest = self.rest[:size], self.rest[size:]
        return size


def judge_all(chunks):
    lines, judgement = read_stream(Generated(chunks), "game"), Judgement()
    count = sum(1 for _ in judge(lines, NO_OVERRIDES, judgement))
    if judgement.errors:
        raise InputError(judgement.errors[0].message)
    return count


@pytest.mark.parametrize(
    ("start", "repeated", "cause"),
    [
        (b"players 2\n#", b"x" * 8192, "line is over"),
        (b'{"zadan": 1, "a": [\n', b"1," * 4096 + b"\n", "object is over"),
        (b"players 2\n", b"refused 0 agree\n", "game is over 1,000 moves"),
        (b"", b"some prose\n", "no game"),
    ],
    ids=["line", "object", "game", "title"],
)
def test_an_endless_file_is_refused_at_a_limit(monkeypatch, start, repeated, cause):
    monkeypatch.setattr(limits, "GAME_LENGTH", 1000)
    with pytest.raises(InputError, match=cause):
        judge_all(itertools.chain([start or repeated], itertools.repeat(repeated)))


@pytest.mark.parametrize(
    ("start", "game"),
    [
        ("\n", DEALT),
        ("seat,move,egg\n", ",players,2\n,deal,duck duck\n"),
        ("[", HEADER.strip() + ',{"move": "deal", "draws": ["duck", "duck"]},'),
    ],
    ids=["typed", "table", "one line"],
)
def test_ten_times_the_games_take_no_more_memory(growth, start, game):
    chunks = itertools.chain([start.encode()], itertools.repeat(game.encode()))
    lines = read_stream(Generated(chunks), "game")
    assert growth(judge(lines, NO_OVERRIDES, Judgement()), 60) < 10_000
