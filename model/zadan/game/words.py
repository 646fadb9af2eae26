"""The names of cards, moves and phases. Each list is in the order of `rules.pieces`."""

from typing import Any

from zadan.text.spelling import look_up

CARDS = ("chicken", "duck", "quail", "ostrich", "rainbow", "rotten", "unlucky")
CARDS_ZH = ("鸡蛋", "鸭蛋", "鹌鹑蛋", "鸵鸟蛋", "彩蛋", "坏蛋", "倒霉蛋")
MOVES = ("deal", "propose", "agree", "swap", "guess")
MOVES_ZH = ("发牌", "提议", "同意", "换蛋", "猜蛋")
PHASES = ("deal", "propose", "respond", "over", "stuck")

CARD_WORDS = dict(zip(CARDS + CARDS_ZH, CARDS * 2, strict=True))
MOVE_WORDS = dict(zip(MOVES + MOVES_ZH, MOVES * 2, strict=True)) | {"建议": "propose"}


def read_card(word: Any) -> str:
    return look_up(word, CARD_WORDS, "card")


def read_move_kind(word: Any) -> str:
    return look_up(word, MOVE_WORDS, "move")
