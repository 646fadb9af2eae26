// Egg Smash under the recommended readings. Written from the description of the rules, and
// not from the Python model, so that each is a check on the other.

const ORDINARY = ["chicken", "duck", "quail", "ostrich"];
const GUESSABLE = [...ORDINARY, "rainbow", "rotten"];
const MOVES = ["deal", "propose", "agree", "swap", "guess"];
const DECK = { chicken: 10, duck: 10, quail: 10, ostrich: 10, rainbow: 5, rotten: 5, unlucky: 1 };

/** The move is illegal, and nothing has changed. */
export class Refusal extends Error {}

/** The cards named for a legal move cannot be the ones drawn. The game cannot go on. */
export class Misdeal extends Error {}

/** A small house deck has no card left to give. */
class RunDry extends Error {}

function counted(cards) {
  const counts = {};
  for (const card of cards) counts[card] = (counts[card] ?? 0) + 1;
  return counts;
}

export class Game {
  constructor(players, first, house = {}, scores = null) {
    this.seats = Array.from({ length: players }, (_, seat) => seat);
    this.target = house.target ?? (players >= 9 ? 8 : 10);
    this.reward = house["guess-reward"] ?? 2;
    this.penalty = house["guess-penalty"] ?? 1;
    this.scores = scores ?? this.seats.map(() => 0);
    this.hammer = first;
    this.overtime = false;
    this.winners = [];
    this.pile = { ...(house.deck ?? DECK) };
    this.used = [];
    this.unlucky = null; // the seat that the unlucky egg lies in front of
    this.clearTable();
  }

  /** Plays one move. `draws` stands in for the shuffle: it names the cards that come off the pile. */
  play({ move, seat, egg, draws = [] }) {
    this.refuseIfIllegal(move, seat, egg);
    this.comingCards = [...draws];
    try {
      if (move === "deal") this.deal();
      if (move === "propose") this.propose(egg);
      if (move === "agree") this.agree(seat);
      if (move === "swap") this.swap(seat);
      if (move === "guess") this.guess(seat, egg);
    } catch (problem) {
      if (!(problem instanceof RunDry)) throw problem;
      this.phase = "stuck";
      this.turn = null;
    }
    if (this.comingCards.length > 0) throw new Misdeal("too many cards are named");
  }

  /** The moves that the seat to move may make. */
  legal() {
    if (this.phase === "propose") return ORDINARY.map((egg) => `propose ${egg}`);
    if (this.phase !== "respond") return [];
    const moves = ["agree", ...GUESSABLE.map((egg) => `guess ${egg}`)];
    if (!this.swapped.has(this.turn)) moves.push("swap");
    return moves;
  }

  refuseIfIllegal(move, seat, egg) {
    if (this.phase === "over") throw new Refusal("the game is over");
    if (!MOVES.includes(move)) throw new Refusal("there is no such move");
    if (move === "deal") {
      if (this.phase !== "deal") throw new Refusal("the round has not ended");
      return;
    }
    if (seat !== this.turn) throw new Refusal("it is not that seat's turn");
    const namesAnEgg = move === "propose" || move === "guess";
    if (namesAnEgg && !GUESSABLE.includes(egg)) throw new Refusal("that egg cannot be named");
    const name = namesAnEgg ? `${move} ${egg}` : move;
    if (!this.legal().includes(name)) throw new Refusal(`that seat may not ${name} now`);
  }

  deal() {
    for (const step of this.seats) {
      const seat = (this.hammer + step) % this.seats.length;
      this.eggs[seat] = this.draw(seat);
    }
    this.askForProposal();
  }

  propose(egg) {
    this.proposal = egg;
    this.lastAgreer = null;
    this.phase = "respond";
    this.passTurn();
  }

  agree(seat) {
    this.lastAgreer = seat;
    this.passTurn();
  }

  swap(seat) {
    this.faceDown.push(this.eggs[seat]);
    this.eggs[seat] = this.draw(seat);
    this.swapped.add(seat);
    this.hammer = seat;
    this.askForProposal();
  }

  guess(seat, egg) {
    if (this.eggs[seat] === egg) this.rewardGuess(seat);
    else this.punishGuess(seat);
  }

  rewardGuess(guesser) {
    this.scores[guesser] += this.reward;
    for (const seat of this.seats) {
      if (seat !== guesser && this.eggs[seat] === "rainbow") this.scores[seat] += 1;
    }
    this.hammer = guesser;
    this.endRound();
  }

  punishGuess(seat) {
    this.scores[seat] = Math.max(0, this.scores[seat] - this.penalty);
    this.used.push(this.eggs[seat]);
    this.eggs[seat] = null;
    this.out.add(seat);
    this.passTurn();
  }

  askForProposal() {
    this.phase = "propose";
    this.proposal = null;
    this.turn = this.hammer;
  }

  passTurn() {
    do this.turn = (this.turn + 1) % this.seats.length;
    while (this.out.has(this.turn));
    if (this.turn === this.hammer) this.smash();
  }

  smash() {
    for (const seat of this.seats) {
      const egg = this.eggs[seat];
      const survives = ORDINARY.includes(egg) && egg !== this.proposal;
      if (survives || egg === "rainbow") this.scores[seat] += 1;
    }
    if (this.lastAgreer !== null) this.hammer = this.lastAgreer;
    this.endRound();
  }

  endRound() {
    this.used.push(...this.eggs.filter((egg) => egg !== null), ...this.faceDown);
    this.clearTable();
    this.judgeFinish();
  }

  clearTable() {
    this.phase = "deal";
    this.turn = null;
    this.proposal = null;
    this.lastAgreer = null;
    this.eggs = this.seats.map(() => null);
    this.faceDown = [];
    this.out = new Set();
    this.swapped = new Set();
  }

  judgeFinish() {
    const top = Math.max(...this.scores);
    if (!this.overtime && top < this.target) return;
    const leaders = this.seats.filter((seat) => this.scores[seat] === top);
    if (leaders.length > 1) {
      this.overtime = true;
      return;
    }
    this.winners = leaders;
    this.phase = "over";
  }

  /** The card that `seat` gets to wear. */
  draw(seat) {
    if (Object.values(this.pile).every((count) => count === 0)) this.reshuffle();
    if (this.used.length === 0 && !GUESSABLE.some((egg) => this.pile[egg] > 0)) throw new RunDry();
    const card = this.nextCard();
    if (card === undefined) throw new Misdeal("too few cards are named");
    if (!(this.pile[card] > 0)) throw new Misdeal(`the pile has no ${card}`);
    this.pile[card] -= 1;
    if (card !== "unlucky") return card;
    this.unlucky = seat;
    return this.draw(seat);
  }

  nextCard() {
    return this.comingCards.shift();
  }

  reshuffle() {
    for (const card of this.used) this.pile[card] += 1;
    this.used = [];
    if (this.unlucky !== null) this.pile.unlucky += 1;
    this.unlucky = null;
  }

  /** What one player is shown: neither its own egg, nor the pile, which would give that away. */
  view(viewer) {
    const eggs = this.eggs.map((egg, seat) => (seat === viewer && egg !== null ? "hidden" : egg));
    return { eggs, proposal: this.proposal, scores: this.scores };
  }

  state() {
    const views = this.seats.map((seat) => this.view(seat));
    return {
      phase: this.phase,
      scores: this.scores,
      winners: this.winners,
      hammer: this.hammer,
      turn: this.turn,
      // The rest is optional. Each field lets a fault be seen sooner.
      proposal: this.proposal,
      eggs: this.eggs,
      out: [...this.out],
      swapped: [...this.swapped],
      pile: this.pile,
      unlucky: this.unlucky,
      legal: this.legal(),
      used_shown: counted(this.used),
      seen: views.map((view) => view.eggs),
      views,
    };
  }
}
