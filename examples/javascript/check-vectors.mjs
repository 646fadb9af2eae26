// Plays the files of `zadan vectors` on game.mjs. No Python is needed once they are written.
//
//     node examples/javascript/check-vectors.mjs vectors/*.jsonl

import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Game, Refusal } from "./game.mjs";

const ALWAYS = ["phase", "scores", "winners"];
const CARDS = ["eggs", "pile", "unlucky", "used_shown"];
const IN_A_ROUND = [...ALWAYS, ...CARDS, "hammer", "turn", "out", "swapped", "legal"];
const COMPARED = {
  deal: [...ALWAYS, "hammer"],
  propose: IN_A_ROUND,
  respond: [...IN_A_ROUND, "proposal"],
  over: ALWAYS,
  stuck: ALWAYS,
};

/** Sets have no order, and a pile need not list the cards that it lacks. */
function tidy(field, value) {
  if (["winners", "out", "swapped", "legal"].includes(field)) return new Set(value);
  if (field !== "pile" && field !== "used_shown") return value;
  return new Map(Object.entries(value).filter(([, count]) => count));
}

let game;

/** Plays one line, and throws if the game does not do as the line says. */
function check(line) {
  let refused = false;
  try {
    if ("zadan" in line) game = new Game(line.players, line.first);
    else game.play(line);
  } catch (problem) {
    if (!(problem instanceof Refusal)) throw problem;
    refused = true;
  }
  if (refused !== (line.refused ?? false)) throw new Error(`refused should be ${!refused}`);
  const state = game.state();
  for (const field of COMPARED[line.state.phase]) {
    const [ours, right] = [state[field], line.state[field]];
    if (!isDeepStrictEqual(tidy(field, ours), tidy(field, right))) {
      throw new Error(`${field} should be ${JSON.stringify(right)}, not ${JSON.stringify(ours)}`);
    }
  }
}

const files = process.argv.slice(2);
for (const file of files) {
  for (const [index, text] of readFileSync(file, "utf8").trimEnd().split("\n").entries()) {
    try {
      check(JSON.parse(text));
    } catch (problem) {
      console.error(`${file}:${index + 1}: ${problem.message}`);
      process.exit(1);
    }
  }
}
console.log(`files that pass: ${files.length}`);
process.exitCode = files.length > 0 ? 0 : 2;
