"""A user's `Policy`, from a file."""

import json
from collections import Counter
from pathlib import Path

import pytest

import zadan
from zadan.game.profile import RECOMMENDED, Profile
from zadan.simulation.agents import load_class
from zadan.simulation.play import Series, moves_in, play_game
from zadan.simulation.policies import read_policies, read_policy

EXAMPLE = Path(__file__).parents[2] / "examples/policies/remembers.py"
START = """\
from zadan import Move
class Policy:
    def __init__(self, seat, random):
        self.seat, self.random = seat, random
"""
AT_RANDOM = """\
    def choose(self, view):
        return self.random.choice(view["legal"])
"""
DIARY = """\
    notes = []
    def observe(self, move, view):
        self.notes.append((self, move, view))
"""


@pytest.fixture
def bot(tmp_path):
    def write(body, name="bot.py", encoding="utf-8"):
        (tmp_path / name).write_text(START + body, encoding=encoding)
        return str(tmp_path / name)

    return write


def test_it_is_made_anew_for_each_seat_and_game_and_is_told_of_every_move(bot):
    spec = read_policy(bot(AT_RANDOM + DIARY))
    series = Series(Profile({"used-cards": "face-down"}, target=3), (spec, "counter", spec), 0)
    expected = []
    for number in range(3):
        game = zadan.Game(3, series.profile)
        for move, draws in moves_in(play_game(series, number).steps):
            game.play(move, draws)
            expected += [(move, game.view(seat)) for seat in (0, 2)]
        assert game.state()["winners"]
    notes = load_class(spec).notes
    assert [note[1:] for note in notes] == expected
    assert len({player for player, _, _ in notes}) == 6
    assert len({player.random.random() for player, _, _ in notes[:2]}) == 2


def test_it_is_dealt_the_cards_that_a_compiled_policy_would_be(bot):
    own, compiled = (Series(RECOMMENDED, (name,) * 5, 3) for name in (bot(AT_RANDOM), "random"))
    for number in range(3):
        assert next(moves_in(play_game(own, number).steps)) == next(
            moves_in(play_game(compiled, number).steps)
        )


def test_it_gives_the_same_bytes_at_any_jobs_whatever_it_prints(bot, run, zadan):
    bot("print('loaded')", "beside.py")
    file = bot(AT_RANDOM + "import beside  # 好\n", "My Bot, v2.PY", "utf-16")
    arguments = ("--players", 2, "--games", 120, "--house", "target=2", "--json")
    arguments += ("--policy", file, "--policy", "counter", "--no-check")
    _, alone = run("simulate", *arguments)
    assert alone["policies"] == [file, "counter"]
    assert alone["wins"][0] < alone["wins"][1]
    assert json.loads(zadan("simulate", *arguments, "--jobs", 2).stdout) == alone


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("    def choose(self, view):\n        pass\n        view['x']", 7, "raised KeyError: 'x'"),
        ("    def choose(self, view):\n        raise SystemExit", 6, "raised SystemExit"),
        ("    def choose(self, view):\n        return Move('pass', 0)", 6, 'unknown move "pass"'),
        (
            "    def choose(self, view):\n        pass\n        return 'agree'",
            7,
            "legal now: propose",
        ),
        ("    def choose(self, view):\n        return ['agree']", 6, "not a legal move"),
        (
            "    def choose(self, view):\n        return Move('propose', 1, 'duck')",
            6,
            "clause propose",
        ),
        (
            "    def choose(self, view):\n        view['legal'] += ['swap']\n        return 'swap'",
            7,
            'returned "swap"',
        ),
        (
            AT_RANDOM + "    def observe(self, move): ...",
            7,
            r"observe\(move, view\) raised TypeError",
        ),
        ("    def chose(self, view): ...", None, "needs `class Policy`"),
        ("    def choose(self view): ...", 5, "this is not Python"),
        ("import no_such_module", 5, "ModuleNotFoundError"),
    ],
)
def test_a_faulty_policy_is_blamed_at_its_line(bot, run, body, line, message):
    file = bot(body)
    with pytest.raises(zadan.InputError, match=message) as caught:
        run("simulate", "--players", 2, "--games", 1, "--policy", f"{file},random")
    assert (caught.value.file, caught.value.line) == (file, line)


def test_a_list_may_mix_files_and_names(bot):
    file = bot(AT_RANDOM, "A b.py")
    assert list(map(str, read_policies([f"Random，{file} , casual"]))) == ["random", file, "casual"]


def test_zadan_policy_gives_the_user_s_own_object_and_notices_an_edit(bot):
    player = zadan.policy(Path(bot(AT_RANDOM)), 2, seed=5)
    player.observe(zadan.Move("deal"), {})
    assert player.seat == 2
    assert player.random.random() == zadan.policy(bot(AT_RANDOM), 2, 5).random.random()
    assert zadan.policy(bot(AT_RANDOM + "    edited = True"), 2).edited


def test_the_example_remembers_what_it_could_have_looked_up():
    """Under `face-up` the view has the used cards. It lacks only the eggs that it swapped away."""
    shuffles = 0
    for number in range(3):
        game, player, size = zadan.Game(5), zadan.policy(EXAMPLE, 0), 0
        series = Series(RECOMMENDED, ("sensible",) * 5, 0)
        for move, draws in moves_in(play_game(series, number).steps):
            game.play(move, draws)
            player.observe(move, view := game.view(0))
            if not view["winners"]:
                used = Counter(view["used"])
                assert (used - player.used).total() == player.used["hidden"]
                assert used.total() == player.used.total()
                shuffles, size = shuffles + (used.total() < size), used.total()
    assert shuffles > 3
