// The engine protocol: a request in, an answer out. The lobby holds the games that are open.

import { randomInt } from "node:crypto";
import { Game, Misdeal, Refusal } from "./game.mjs";
import { ShuffledGame } from "./shuffled-game.mjs";

export const FEATURES = ["deals", "tables", "openings", "any-seat", "auto-deal", "own-first", "any-move"];

const between = (low, value, high) => Number.isInteger(value) && low <= value && value <= high;

export class Lobby {
  games = new Map();

  constructor(features) {
    this.features = features;
    this.has = (feature) => features.includes(feature);
  }

  answer(text) {
    let request;
    try {
      request = JSON.parse(text);
    } catch {
      return { id: null, error: "the request is not JSON" };
    }
    const id = request?.id ?? null;
    const table = this.has("tables") ? request?.game : undefined;
    if (request?.zadan !== undefined) return { id, ...this.start(table, request) };
    if (request?.move !== undefined) return { id, ...this.play(table, request) };
    return { id, error: "the request is neither a header nor a move" };
  }

  start(table, { zadan, players, first = 0, house, scores }) {
    if (zadan !== 1 || !between(2, players, 10) || !between(0, first, players - 1)) {
      return { error: "a header needs zadan 1, 2 to 10 players, and a first seat among them" };
    }
    const Kind = this.has("deals") || this.has("auto-deal") ? ShuffledGame : Game;
    const opening = this.has("openings") ? [house, scores] : [];
    const game = new Kind(players, this.has("own-first") ? randomInt(players) : first, ...opening);
    this.games.set(table, game);
    return { features: this.features, deal: this.dealIfDue(game), state: game.state() };
  }

  play(table, request) {
    const game = this.games.get(table);
    if (game === undefined) return { error: "there is no game: send a header" };
    try {
      const draws = game.play(request); // undefined, and so left out, unless the game deals
      return { draws, deal: this.dealIfDue(game), state: game.state() };
    } catch (problem) {
      if (problem instanceof Refusal) return { refused: problem.message, state: game.state() };
      if (!(problem instanceof Misdeal)) throw problem;
      this.games.delete(table);
      return { misdeal: problem.message };
    }
  }

  /** The cards of a round that is dealt unasked. */
  dealIfDue(game) {
    if (this.has("auto-deal") && game.phase === "deal") return game.play({ move: "deal" });
  }
}
