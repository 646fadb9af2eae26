// Mutates the example engine, settles which mutants are wrong, and finds which of those a run of
// `zadan conform` catches by the five required fields. conformance.py runs this:
//
//   node conformance_mutants.mjs SHARE TAKES_CARDS.jsonl DEALS.jsonl
//
// Each mutant is tried always on, and behind each gate, which makes it rare. SHARE is the part of
// the gated ones to try, in a seeded sample.
//
// A mutant is wrong if it differs from the engine in one of the games of a fuzzer, which is below
// and shares nothing with zadan. It is caught if it answers wrongly in a run that was recorded on a
// right engine: up to its first wrong answer, `conform` would have sent it the same.
//
// A mutant that deals from a wrong pile may leave the recorded cards before it goes wrong. If that
// leaves it undecided, conformance.py tests it live, as a server:
//
//   node conformance_mutants.mjs serve NUMBER GATE

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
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
    if ([null, "constructor", "nextCard", "view", "state"].includes(method) || !line.startsWith("    ")) continue;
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

/** Mulberry32: a small generator that can be seeded. */
function seeded(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

const random = seeded(1);
const below = (count) => Math.floor(random() * count);
const pick = (items) => items[below(items.length)];
const total = (counts) => Object.values(counts).reduce((sum, each) => sum + each, 0);

function weighted(weights) {
  let place = random() * total(weights);
  return Object.keys(weights).find((key) => (place -= weights[key]) < 0);
}

function outcomeOf(game, line) {
  try {
    game.play(line);
    return "accepted";
  } catch (problem) {
    if (problem instanceof OtherCards) throw problem;
    return problem instanceof Refusal ? "refused" : problem instanceof Misdeal ? "misdeal" : "crash";
  }
}

// The fuzzer. Each game has its own taste in moves and cards, and may put off its end.

const CARDS = Object.keys(new Counting(2, 0).pile);
const FUZZED_GAMES = 2500;

function copyOf(game) {
  const copy = Object.assign(Object.create(Counting.prototype), game);
  for (const key of ["scores", "used", "eggs", "faceDown"]) copy[key] = [...game[key]];
  return Object.assign(copy, { pile: { ...game.pile }, out: new Set(game.out), swapped: new Set(game.swapped) });
}

function anyLegalMove(game, taste) {
  const seat = game.turn;
  if (game.phase === "deal") return { move: "deal" };
  if (game.phase === "propose") return { move: "propose", seat, egg: pick(CARDS.slice(0, 4)) };
  const leads = game.overtime && game.scores[seat] === Math.max(...game.scores);
  const wrong = taste.wrong + (leads ? taste.slump : 0);
  const swap = game.swapped.has(seat) ? 0 : taste.swap;
  const choice = weighted({ agree: taste.agree, swap, wrong, right: taste.right });
  if (choice === "agree" || choice === "swap") return { move: choice, seat };
  const others = CARDS.slice(0, 6).filter((egg) => egg !== game.eggs[seat]);
  return { move: "guess", seat, egg: choice === "right" ? game.eggs[seat] : pick(others) };
}

/** Plays a legal move on a copy, and writes the cards into the line. */
function tried(game, line, taste) {
  const copy = copyOf(game);
  line.draws = [];
  copy.nextCard = () => {
    const keepsIt = taste.unluckyLast && total(copy.pile) > 1;
    line.draws.push(weighted(keepsIt ? { ...copy.pile, unlucky: 0 } : copy.pile));
    return line.draws.at(-1);
  };
  copy.play({ ...line, draws: [] });
  delete copy.nextCard;
  return copy;
}

function fuzzedGame(number) {
  const players = pick([2, 2, 3, 3, 4, 5, 6, 7, 7, 8, 9, 9, 10, 10]);
  const odds = () => pick([0.02, 0.3, 1, 3]);
  const taste = { agree: odds(), swap: odds(), wrong: odds(), right: odds() / 2, slump: pick([0, 0, 30]) };
  taste.unluckyLast = random() < 0.3;
  const near = (players >= 9 ? 8 : 10) - 1;
  const startsNear = random() < 0.8;
  const scores = Array.from({ length: players }, () => (startsNear ? pick([near, near, near - 1, below(near)]) : 0));
  const header = { players, first: below(players), scores };
  const length = startsNear ? pick([20, 60, 150]) : pick([100, 400]);

  let game = new Counting(players, header.first, {}, [...scores]);
  const lines = [header];
  const note = (line, outcome) => {
    const { phase, scores, winners, hammer, turn } = game;
    lines.push({ ...line, [outcome]: true, state: { phase, scores, winners, hammer, turn } });
  };
  const probe = () => {
    const seat = pick([game.turn ?? 0, game.hammer, below(players)]);
    const line = { move: pick(["deal", "propose", "agree", "swap", "guess"]), seat, egg: pick(CARDS) };
    if (line.move === "deal") delete line.seat;
    if (line.move !== "propose" && line.move !== "guess") delete line.egg;
    if (outcomeOf(copyOf(game), line) === "refused") note(line, "refused");
  };
  while (game.phase !== "over" && lines.length < 2 * length) {
    if (random() < 0.3) probe();
    let line, after;
    for (let tries = lines.length < length ? 8 : 1; tries > 0 && (!after || after.phase === "over"); tries--) {
      after = tried(game, (line = anyLegalMove(game, taste)), taste);
    }
    const spoiled = { ...line, draws: pick([line.draws.slice(1), [...line.draws, pick(CARDS)], line.draws.map(() => pick(CARDS))]) };
    if (random() < 0.3 / length && outcomeOf(copyOf(game), spoiled) === "misdeal") {
      note(spoiled, "misdeal");
      return { number, lines };
    }
    game = after;
    note(line, "accepted");
  }
  for (let probes = 0; probes < 4; probes++) probe();
  return { number, lines };
}

// Replaying a game on a mutant.

/** A mutant that deals has drawn a possible card, but not the recorded one. Nothing more is known. */
class OtherCards {}

/** It draws from the deck that it last shuffled, and takes the recorded card as often as it fairly can. */
function dealing(Engine) {
  return class extends Engine {
    play(line) {
      this.deck ??= { ...this.pile };
      this.recorded = [...(line.odds ?? [])];
      super.play({ ...line, draws: [] });
      if (this.recorded.length > 0) throw new Misdeal();
    }

    reshuffle() {
      super.reshuffle();
      this.deck = Object.fromEntries(CARDS.map((card) => [card, Math.max(this.pile[card] || 0, 0)]));
    }

    nextCard() {
      const { card, pile } = this.recorded.shift() ?? {};
      const [ours, theirs] = [total(this.deck), card && total(pile)];
      if (!card || !ours) throw new Misdeal();
      if (random() * pile[card] * ours < this.deck[card] * theirs) {
        this.deck[card] -= 1;
        return card;
      }
      const excess = CARDS.map((each) => [each, Math.max(this.deck[each] * theirs - pile[each] * ours, 0)]);
      throw pile[weighted(Object.fromEntries(excess))] > 0 ? new OtherCards() : new Misdeal();
    }
  };
}

function answersRight(game, line) {
  const expected = line.refused ? "refused" : line.misdeal ? "misdeal" : "accepted";
  if (outcomeOf(game, line) !== expected) return false;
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

function started(Engine, { number, lines: [{ players, first, scores }] }) {
  return Object.assign(new Engine(players, first, {}, scores && [...scores]), { number });
}

function passes(Engine, record) {
  const game = started(Engine, record);
  try {
    return record.lines.every((line, at) => at === 0 || answersRight(game, line));
  } catch (problem) {
    if (!(problem instanceof OtherCards)) throw problem;
    Engine.leftTheRecord = true;
    return true;
  }
}

/** The same game for an engine that deals: no misdeal, and each card with the pile that it came from. */
function withOdds({ number, lines, reached }) {
  const [header, ...moves] = lines.filter((line) => !line.misdeal).map((line) => ({ ...line, odds: [] }));
  const game = started(Counting, { number, lines });
  for (const line of moves.filter((each) => !each.refused)) {
    game.nextCard = () => {
      line.odds.push({ card: game.comingCards[0], pile: { ...game.pile } });
      return game.comingCards.shift();
    };
    game.play(line);
  }
  return { number, lines: [header, ...moves], reached };
}

function readRun(path) {
  const games = readFileSync(path, "utf8").trimEnd().split("\n");
  return games.map((text, number) => withReach({ number, lines: JSON.parse(text) }));
}

/** Notes each method that is called, with the gates that are open just then. */
class Spy extends Counting {
  reached = {};
}
for (const method of Object.getOwnPropertyNames(Object.getPrototypeOf(Counting.prototype))) {
  if (method === "constructor") continue;
  Spy.prototype[method] = function (...values) {
    count(this, method);
    if (this.number !== undefined) {
      const gates = (this.reached[method] ??= new Set());
      for (const name in GATES) if (!gates.has(name) && GATES[name](this)) gates.add(name);
    }
    return Counting.prototype[method].apply(this, values);
  };
}

/** A mutant can only fail in a game that calls its method with the gate open. */
function withReach(record) {
  const spy = started(Spy, record);
  for (const line of record.lines.slice(1)) outcomeOf(spy, line);
  return { ...record, reached: spy.reached };
}

function replayAll(share, takesCards, deals) {
  const fuzzed = Array.from({ length: FUZZED_GAMES }, (_, number) => withReach(fuzzedGame(number)));
  const SUITES = {
    wrong: { games: fuzzed },
    caught: { games: readRun(takesCards) },
    wrongDealing: { games: fuzzed.map(withOdds), deals: true },
    caughtDealing: { games: readRun(deals).map(withOdds), deals: true },
  };
  // The control: with no mutation, nothing fails.
  for (const { games, deals } of Object.values(SUITES)) {
    const Engine = deals ? dealing(Counting) : Counting;
    if (!games.every((game) => passes(Engine, game))) throw new Error("the example engine itself fails");
  }

  const sample = seeded(2);
  for (const [number, { method, change, source }] of [...mutations()].entries()) {
    let instead;
    try {
      instead = load(source).prototype[method];
    } catch {
      continue; // the edit broke the syntax
    }
    let suites = Object.entries(SUITES);
    for (const [name, gate] of Object.entries(GATES)) {
      if (name !== "always" && sample() >= Number(share)) continue;
      const result = { number, gate: name, method, change };
      for (const [key, { games, deals }] of suites) {
        const Mutant = deals ? dealing(gated(method, gate, instead)) : gated(method, gate, instead);
        result[key] = games.some((game) => game.reached[method]?.has(name) && !passes(Mutant, game));
        if (key === "caughtDealing") result.undecided = !result[key] && Mutant.leftTheRecord;
      }
      console.log(JSON.stringify(result));
      if (name !== "always") continue;
      // An edit that never shows when it is always on is not tried behind the gates.
      suites = suites.filter(([, { deals }]) => suites.some(([key, other]) => other.deals === deals && result[key]));
      if (suites.length === 0) break;
    }
  }
}

function serve(number, gate) {
  const { method, source } = [...mutations()][number];
  class Dealer extends dealing(gated(method, GATES[gate], load(source).prototype[method])) {
    nextCard() {
      this.drawn.push(weighted(this.deck));
      this.deck[this.drawn.at(-1)] -= 1;
      return this.drawn.at(-1);
    }
  }
  let [game, games] = [null, 0];
  createInterface({ input: process.stdin }).on("line", (text) => {
    const request = JSON.parse(text);
    if (request.zadan) game = started(Dealer, { number: games++, lines: [request] });
    game.drawn = [];
    const outcome = request.zadan ? "accepted" : outcomeOf(game, request);
    const { phase, scores, winners, hammer, turn } = game;
    const why = outcome === "accepted" ? {} : { [outcome === "refused" ? outcome : "error"]: "no" };
    const state = { phase, scores, winners, hammer, turn };
    console.log(JSON.stringify({ id: request.id, features: ["deals"], draws: game.drawn, state, ...why }));
  });
}

const words = process.argv.slice(2);
if (words[0] === "serve") serve(...words.slice(1));
else replayAll(...words);
