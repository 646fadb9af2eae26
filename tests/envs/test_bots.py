"""Both adapters pass their libraries' own tests, leak nothing, and play real games."""

import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts
from pettingzoo.test import api_test, render_test, seed_test

import zadan.envs.openspiel  # noqa: F401 (registers the game)
from zadan import Game, IllegalMove, InputError, Profile, read_records
from zadan.envs.encoding import ACTIONS, payoffs
from zadan.envs.pettingzoo import env
from zadan.game.words import CARDS

ROOT = Path(__file__).parents[2]
TABLES = [(2, "as-printed"), (5, "recommended"), (10, "recommended")]


def load(**parameters):
    return pyspiel.load_game("python_zadan", parameters)


def after(game, actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(CARDS.index(action) if action in CARDS else ACTIONS.index(action))
    return state


def step_at_random(state, random):
    if state.is_chance_node():
        state.apply_action(*random.choices(*zip(*state.chance_outcomes(), strict=True)))
    else:
        state.apply_action(random.choice(state.legal_actions()))


# It gives these warnings for every game with an action mask but the library's own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(("players", "profile"), TABLES)
def test_pettingzoo_passes_its_own_tests(players, profile):
    api_test(env(players, profile), num_cycles=300)
    seed_test(lambda: env(players, profile), num_cycles=50)


@pytest.mark.parametrize(("players", "profile"), TABLES)
def test_openspiel_passes_its_own_test(players, profile):
    game = load(players=players, profile=profile, max_moves=40)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_pettingzoo_renders_in_each_mode(capsys):
    render_test(env)
    assert "players 5" in capsys.readouterr().out


def test_openspiel_writes_a_playthrough():
    text = generate_playthrough.playthrough("python_zadan(players=2,max_moves=6)", None, seed=1)
    assert "IsTerminal() = True" in text and "InformationStateString(1)" in text


@pytest.mark.parametrize("name", ["short.toml", "target=3.toml", "short,fast(1).toml"])
def test_a_saved_game_or_state_keeps_its_rules_whatever_becomes_of_the_file(tmp_path, name):
    file = tmp_path / name
    file.write_text("[house]\ntarget = 3\ndeck = { duck = 9 }\n")
    game = load(players=2, profile=str(file))
    saved = pickle.dumps(game), pickle.dumps(after(game, ["duck", "duck"]))
    file.write_text("[house]\ntarget = 30\n")
    restored_game, state = map(pickle.loads, saved)
    for each in (state, restored_game.new_initial_state(), copy.deepcopy(game).new_initial_state()):
        assert each.record()[0]["house"] == {"target": 3, "deck": {"duck": 9}}


@pytest.mark.parametrize("reading", ["face-up", "swapped-unseen", "face-down"])
def test_a_swapped_egg_stays_unknown_after_the_round_unless_used_cards_lie_face_up(
    tmp_path, reading
):
    (tmp_path / "rules.toml").write_text(f'[readings]\nused-cards = "{reading}"\n')
    game = load(players=3, profile=str(tmp_path / "rules.toml"))

    def shown(dealt, swapped_for):
        state = after(game, [*twin_actions(dealt, swapped_for), "agree", "duck", "duck", "duck"])
        table = env(3)
        table.reset()
        table.unwrapped.game = Game.from_record(state.record())
        return state.information_state_string(1), table.observe("player_1")["observation"].tolist()

    alike = map(lambda a, b: a == b, shown("duck", "chicken"), shown("rotten", "chicken"))
    assert list(alike) == [reading != "face-up"] * 2
    # The egg that it wore to the end is shown to it under every reading.
    assert shown("duck", "chicken")[0] != shown("duck", "ostrich")[0]


def test_pettingzoo_tells_each_seat_the_eggs_that_came_off():
    table = env(2, Profile({"used-cards": "face-down"}, deck={"duck": 9}))
    table.reset()
    table.step(ACTIONS.index("propose duck"))
    assert table.infos["player_1"] == {"last_eggs": [None, None]}
    table.step(ACTIONS.index("agree"))
    assert table.infos["player_1"] == {"last_eggs": ["duck", "duck"]}


def play_out(table, seed):
    random, rewards, endings = Random(seed), {}, set()
    table.reset(seed=seed)
    for agent in table.agent_iter():
        seen, rewards[agent], terminated, truncated, _ = table.last()
        endings.add((terminated, truncated))
        legal = np.flatnonzero(seen["action_mask"])
        table.step(None if terminated or truncated else random.choice(legal))
    return [rewards[agent] for agent in table.possible_agents], endings - {(False, False)}


def test_the_winner_of_the_record_gets_the_reward():
    table = env(3, Profile(target=3))
    rewards, endings = play_out(table, 1)
    (winner,) = Game.from_record(table.unwrapped.record()).state()["winners"]
    assert rewards == [1 if seat == winner else -0.5 for seat in range(3)]
    assert endings == {(True, False)}


def test_shared_wins_add_up_to_nothing():
    assert payoffs([0, 2], 3) == [0.25, -0.5, 0.25]


def test_a_game_is_cut_off_with_no_reward():
    assert play_out(env(3, max_moves=4), 0) == ([0, 0, 0], {(False, True)})
    state = after(load(players=2, max_moves=2), ["duck", "rainbow", "propose duck", "agree"])
    assert state.is_terminal() and state.returns() == [0, 0]
    assert Game.from_record(state.record()).state()["scores"] == [0, 1]


def test_a_bad_action_changes_nothing():
    table = env(2)
    table.reset(seed=0)
    for action, error in (
        (ACTIONS.index("agree"), IllegalMove),
        (-1, InputError),
        (None, InputError),
    ):
        with pytest.raises(error):
            table.step(action)
    assert len(table.unwrapped.record()) == 2


def test_chance_has_the_odds_of_the_pile():
    state = after(load(players=2), ["rainbow"])
    assert dict(state.chance_outcomes()) == dict(
        enumerate(n / 50 for n in (10, 10, 10, 10, 4, 5, 1))
    )


def twin_actions(dealt, swapped_for):
    """Seat 1 is dealt one egg and swaps it for another."""
    return ["duck", dealt, "quail", "propose duck", "swap", swapped_for, "propose quail", "agree"]


def test_openspiel_hides_a_seat_s_own_eggs_from_it_alone():
    def shown(actions, seat):
        state = after(load(players=3), actions)
        strings = state.information_state_string(seat), state.observation_string(seat)
        return *strings, state.observation_tensor(seat)

    one, other = twin_actions("duck", "rainbow"), twin_actions("rotten", "chicken")
    for length in range(2, len(one) + 1):
        assert shown(one[:length], 1) == shown(other[:length], 1)
        assert all(map(lambda a, b: a != b, shown(one[:length], 0), shown(other[:length], 0)))


def test_pettingzoo_hides_a_seat_s_own_eggs_from_it_alone():
    def shown(actions, seat):
        table = env(3)
        table.reset()
        table.unwrapped.game = Game.from_record(after(load(players=3), actions).record())
        return {key: value.tolist() for key, value in table.observe(f"player_{seat}").items()}

    one, other = twin_actions("duck", "rainbow"), twin_actions("rotten", "chicken")
    for length in (3, 4, 6, 7, 8):
        assert shown(one[:length], 1) == shown(other[:length], 1)
        assert shown(one[:length], 0) != shown(other[:length], 0)


def test_an_information_state_remembers_what_the_view_has_forgotten():
    def game(first):
        return after(load(players=2), ["duck", "duck", f"propose {first}", "swap", "duck"])

    assert game("duck").observation_string(1) == game("quail").observation_string(1)
    assert game("duck").information_state_string(1) != game("quail").information_state_string(1)


@pytest.mark.parametrize("profile", ["recommended", "as-printed"])
def test_a_resampled_state_has_the_same_information(profile):
    random, state, differences = Random(0), load(players=8, profile=profile).new_initial_state(), 0
    while len(state.history()) < 160 and not state.is_terminal():
        if not state.is_chance_node():
            seat = state.current_player()
            other = state.resample_from_infostate(seat, random.random)
            assert other.information_state_string(seat) == state.information_state_string(seat)
            differences += other.history() != state.history()
        step_at_random(state, random)
    assert differences


def test_the_bot_needs_no_resampler_of_ours():
    game = load(players=2, max_moves=6)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(), 1.0, 10)
    assert ACTIONS[bot.step(after(game, ["duck", "duck"]))].startswith("propose")


def test_the_example_plays_a_game_that_replays(tmp_path):
    command = [sys.executable, ROOT / "examples/bots/ismcts.py", tmp_path / "game.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    (record,) = read_records(tmp_path / "game.jsonl")
    (winner,) = Game.from_record(record).state()["winners"]
    assert json.loads(done.stdout.partition(":")[2])[winner] == 1


def test_neither_library_loads_unless_it_is_used():
    loaded = "; import sys; print(sorted({'pyspiel', 'pettingzoo'} & set(sys.modules)))"
    for start, names in (
        ("import zadan.envs; zadan.Game(2)", []),
        ("import zadan.envs.openspiel", ["pyspiel"]),
    ):
        done = subprocess.run(
            [sys.executable, "-c", start + loaded], capture_output=True, text=True
        )
        assert done.stdout.strip() == str(names)
