"""OpenSpiel's information-set MCTS plays seat 0 against seats that move at random.

python examples/bots/ismcts.py game.jsonl && zadan replay game.jsonl
"""

import sys
from pathlib import Path

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import zadan.envs.openspiel

random = np.random.RandomState(0)
short_game = Path(__file__).with_name("short-game.toml")
game = pyspiel.load_game("python_zadan", {"players": 3, "profile": str(short_game)})
rollouts = mcts.RandomRolloutEvaluator(random_state=random)
bot = ismcts.ISMCTSBot(game, rollouts, uct_c=1.0, max_simulations=40, random_state=random)
# Left to itself, the bot imagines its hidden egg with a generator that has no seed.
bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, random.uniform))

state = game.new_initial_state()
while not state.is_terminal():
    if state.is_chance_node():
        cards, odds = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(random.choice(cards, p=odds))
    elif state.current_player() == 0:
        state.apply_action(bot.step(state))
    else:
        state.apply_action(random.choice(state.legal_actions()))

print("returns:", state.returns())
zadan.write_records(sys.argv[1], [state.record()])
