// Mutates the example engine, and finds how far into a plan each mutant first answers wrongly in
// one of the five required fields. conformance.py runs this: PLAN... in, one JSON document out.
//
// Each mutant is tried always on, and behind each gate, which makes it rare.

import { readFileSync } from "node:fs";
import { Script } from "node:vm";

const SOURCE = readFileSync(new URL("../examples/javascript/game.mjs", import.meta.url), "utf8");

const GATES = {
  always: () => true,
  "2 players": (game) => game.seats.length === 2,
  "7 players": (game) => game.seats.length === 7,
  "9 players": (game) => game.seats.length === 9,
  "10 players": (game) => game.seats.length === 10,
  "overtime round 2": (game) => game.overtimeRounds === 2,
  "overtime round 4 on": (game) => game.overtimeRounds >= 4,
  "a lead below the target": (game) => game.overtime && Math.max(...game.scores) < game.target,
  "reshuffle 2": (game) => game.reshuffles === 2,
  "reshuffle 3": (game) => game.reshuffles === 3,
  "3 seats out": (game) => game.out.size >= 3,
  "3 swaps": (game) => game.swapped.size >= 3,
  "unlucky egg last": (game) => game.unluckyWasLast,
  "round 20 on": (game) => game.rounds >= 20,
  "game 100 on": (game) => game.number >= 100,
};

const EDITS = [
  [/===/g, "!=="],
  [/!==/g, "==="],
  [/&&/g, "||"],
  [/\|\|/g, "&&"],
  [/ >=? /g, (sign) => (sign === " > " ? " >= " : " > ")],
  [/ < /g, " <= "],
  [/\+=|-=/g, (sign) => (sign === "+=" ? "-=" : "+=")],
  [/\+=/g, "="],
  [/\b\d+\b/g, (number) => String(Number(number) + 1)],
  [/\b[1-9]\d*\b/g, (number) => String(Number(number) - 1)],
  [/!(?=[a-z(])/g, ""],
  [/(?<=if \()[^{;]*?(?=\) (this|throw|return|moves|\{))/g, "true"],
  [/(?<=if \()[^{;]*?(?=\) (this|throw|return|moves|\{))/g, "false"],
  [/(?<=[( ])[\w.![\]]+( [!=]== [\w."]+)? (&&|\|\|) /g, ""],
  [/ (&&|\|\|) [\w.[\]]+ (<|[!=]==) [\w."]+/g, ""],
  [/(?<=[[(]|= )(seat|guesser)(?=[\]);])/g, "this.hammer"],
  [/this\.hammer(?! =)/g, "0"],
  [/ORDINARY/g, "GUESSABLE"],
  [/"rainbow"/g, '"rotten"'],
  [/^ +(this\.|if |for ).*;$/g, ""],
];

function* mutations() {
  const lines = SOURCE.split("\n");
  let method = null;
  for (const [index, line] of lines.entries()) {
    method = line.match(/^  (\w+)\(.*\{$/)?.[1] ?? method;
    if ([null, "constructor", "view", "state"].includes(method) || !line.startsWith("    ")) continue;
    const edited = EDITS.flatMap(([pattern, by]) =>
      [...line.matchAll(pattern)].map(({ 0: text, index: at }) => {
        return line.slice(0, at) + (by.call ? by(text) : by) + line.slice(at + text.length);
      }),
    );
    for (const text of new Set(edited)) {
      const change = `${line.trim()}  ->  ${text.trim()}`;
      yield { method, change, source: lines.with(index, text).join("\n") };
    }
  }
}

class Refusal {}
class Misdeal {}

function load(source) {
  const body = source
    .replace(/export class (Refusal|Misdeal).*/g, "")
    .replace("export ", "")
    .replace("do this", "let laps = 0; do this")
    .replace("while (", "while (++laps < 99 && ");
  return new Script(`(Refusal, Misdeal) => {${body}; return Game}`).runInThisContext()(Refusal, Misdeal);
}

/** The engine, with the counts that the gates read. */
class Counting extends load(SOURCE) {
  rounds = 0;
  overtimeRounds = 0;
  reshuffles = 0;
  unluckyWasLast = false;
}

function count(game, method) {
  if (method === "deal") game.rounds += 1;
  if (method === "deal" && game.overtime) game.overtimeRounds += 1;
  if (method === "reshuffle") game.reshuffles += 1;
  if (method !== "draw") return;
  const cards = Object.values(game.pile).reduce((sum, each) => sum + each);
  if (cards === 1) game.unluckyWasLast = game.pile.unlucky === 1;
}

/** An engine whose `method` is `instead` whenever the gate is open. */
function gated(method, gate, instead) {
  class Mutant extends Counting {}
  for (const name of new Set([method, "deal", "reshuffle", "draw"])) {
    const usual = Counting.prototype[name];
    Mutant.prototype[name] = function (...values) {
      count(this, name);
      const isOpen = name === method && this.number !== undefined && gate(this);
      return (isOpen ? instead : usual).apply(this, values);
    };
  }
  return Mutant;
}

function answersRight(game, line) {
  let outcome = "accepted";
  try {
    game.play(line);
  } catch (problem) {
    outcome = problem instanceof Refusal ? "refused" : problem instanceof Misdeal ? "misdeal" : "crash";
  }
  if (outcome !== (line.refused ? "refused" : line.misdeal ? "misdeal" : "accepted")) return false;
  if (line.misdeal) return true;
  const { phase, scores, winners, hammer, turn } = line.state;
  const same = (ours, theirs) => ours.length === theirs.length && ours.every((each, at) => each === theirs[at]);
  return (
    game.phase === phase &&
    same(scores, game.scores) &&
    same(winners, game.winners) &&
    (phase === "over" || game.hammer === hammer) &&
    (turn === null || game.turn === turn)
  );
}

function passes(Engine, { number, lines: [header, ...moves] }) {
  const game = Object.assign(new Engine(header.players, header.first), { number });
  return moves.every((line) => answersRight(game, line));
}

function readPlan(path) {
  let requests = 0;
  const games = readFileSync(path, "utf8").trimEnd().split("\n").map(JSON.parse);
  return games.map((lines, number) => ({ number, lines, requests: (requests += lines.length) }));
}

/** A mutant can only fail in the games that call its method with the gate open. */
function gamesThatReach(method, gate, plan) {
  let reached;
  const Spy = gated(method, gate, function (...values) {
    reached = true;
    return Counting.prototype[method].apply(this, values);
  });
  return plan.filter((game) => {
    reached = false;
    if (!passes(Spy, game)) throw new Error("the example engine itself fails");
    return reached;
  });
}

const plans = process.argv.slice(2).map(readPlan);
const reaching = new Map();
const results = [];
for (const { method, change, source } of mutations()) {
  let instead;
  try {
    instead = load(source).prototype[method];
  } catch {
    continue; // the edit broke the syntax
  }
  for (const [name, gate] of Object.entries(GATES)) {
    const key = `${method} ${name}`;
    if (!reaching.has(key)) reaching.set(key, plans.map((plan) => gamesThatReach(method, gate, plan)));
    const Mutant = gated(method, gate, instead);
    const caught = reaching.get(key).map((games) => games.find((game) => !passes(Mutant, game))?.requests ?? null);
    results.push({ gate: name, method, change, caught });
    if (name === "always" && caught.every((each) => each === null)) break;
  }
}
console.log(JSON.stringify(results));
