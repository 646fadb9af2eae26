// The engine protocol around game.mjs: one line in, one line out.
//
//     zadan conform -- node examples/javascript/engine.mjs

import { createInterface } from "node:readline";
import { Game, Misdeal, Refusal } from "./game.mjs";

let game = null;

function start({ zadan, players, first = 0 }) {
  const between = (low, value, high) => Number.isInteger(value) && low <= value && value <= high;
  if (zadan !== 1 || !between(2, players, 10) || !between(0, first, players - 1)) {
    return { error: "a header needs zadan 1, 2 to 10 players, and a first seat among them" };
  }
  game = new Game(players, first);
  return { state: game.state() };
}

function play(request) {
  if (game === null) return { error: "there is no game: send a header" };
  try {
    game.play(request);
    return { state: game.state() };
  } catch (problem) {
    if (problem instanceof Refusal) return { refused: problem.message, state: game.state() };
    if (!(problem instanceof Misdeal)) throw problem;
    game = null;
    return { misdeal: problem.message };
  }
}

function answer(line) {
  let request;
  try {
    request = JSON.parse(line);
  } catch {
    return { id: null, error: "the line is not JSON" };
  }
  const id = request?.id ?? null;
  if (request?.zadan !== undefined) return { id, ...start(request) };
  if (request?.move !== undefined) return { id, ...play(request) };
  return { id, error: "the line is neither a header nor a move" };
}

createInterface({ input: process.stdin }).on("line", (line) => {
  process.stdout.write(JSON.stringify(answer(line)) + "\n");
});
