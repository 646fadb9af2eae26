// A game that owns its deck, as on a real server: nobody tells it which cards come next.

import { randomInt } from "node:crypto";
import { Game } from "./game.mjs";

/** Fisher and Yates: every order is as likely as any other. */
function shuffled(cards) {
  for (let place = cards.length - 1; place > 0; place--) {
    const other = randomInt(place + 1);
    [cards[place], cards[other]] = [cards[other], cards[place]];
  }
  return cards;
}

export class ShuffledGame extends Game {
  constructor(...opening) {
    super(...opening);
    this.shuffle();
  }

  /** Plays one move, and returns the cards that came off the pile. */
  play({ move, seat, egg }) {
    this.drawn = [];
    super.play({ move, seat, egg });
    return this.drawn;
  }

  nextCard() {
    this.drawn.push(this.deck.pop());
    return this.drawn.at(-1);
  }

  reshuffle() {
    super.reshuffle();
    this.shuffle();
  }

  shuffle() {
    this.deck = shuffled(Object.entries(this.pile).flatMap(([card, count]) => Array(count).fill(card)));
  }
}
