// Egg Smash on boardgame.io, under the recommended readings. It knows nothing of zadan: like most
// servers, it shuffles, deals each round unasked, and chooses who starts.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";

const ORDINARY = ["chicken", "duck", "quail", "ostrich"];
const GUESSABLE = [...ORDINARY, "rainbow", "rotten"];
const BOX = { chicken: 10, duck: 10, quail: 10, ostrich: 10, rainbow: 5, rotten: 5, unlucky: 1 };

function draw(G, random, seat) {
  const { secret } = G;
  if (secret.pile.length === 0) {
    secret.pile = random.Shuffle([...secret.used, ...(G.unlucky === null ? [] : ["unlucky"])]);
    secret.used = [];
    G.unlucky = null;
  }
  const card = secret.pile.pop();
  secret.drawn.push(card);
  if (card !== "unlucky") return card;
  G.unlucky = seat;
  return draw(G, random, seat);
}

function deal(G, random) {
  Object.assign(G, { proposal: null, agreer: null, out: [], swapped: [] });
  G.secret.drawn = [];
  for (let step = 0; step < G.eggs.length; step++) {
    const seat = (G.hammer + step) % G.eggs.length;
    G.eggs[seat] = draw(G, random, seat);
  }
}

function endRound({ G, random, events }) {
  G.lastEggs = [...G.eggs];
  G.secret.used.push(...G.eggs.filter(Boolean), ...G.secret.faceDown.splice(0));
  const top = Math.max(...G.scores);
  if (G.overtime || top >= (G.scores.length >= 9 ? 8 : 10)) {
    const winner = G.scores.indexOf(top);
    if (winner === G.scores.lastIndexOf(top)) return events.endGame({ winner });
    G.overtime = true;
  }
  deal(G, random);
  events.endTurn({ next: String(G.hammer) });
}

/** To the next seat that is still in. If that is the holder, the eggs are smashed. */
function passTurn(context, seat) {
  const { G, events } = context;
  do seat = (seat + 1) % G.eggs.length;
  while (G.out.includes(seat));
  if (seat !== G.hammer) return events.endTurn({ next: String(seat) });

  G.eggs.forEach((egg, wearer) => {
    if (egg === "rainbow" || (ORDINARY.includes(egg) && egg !== G.proposal)) G.scores[wearer] += 1;
  });
  G.hammer = G.agreer ?? G.hammer;
  endRound(context);
}

function propose(context, seat, egg) {
  const { G } = context;
  if (G.proposal !== null || !ORDINARY.includes(egg)) return INVALID_MOVE;
  G.proposal = egg;
  passTurn(context, seat);
}

function agree(context, seat) {
  const { G } = context;
  if (G.proposal === null) return INVALID_MOVE;
  G.agreer = seat;
  passTurn(context, seat);
}

function swap({ G, random }, seat) {
  if (G.proposal === null || G.swapped.includes(seat)) return INVALID_MOVE;
  G.swapped.push(seat);
  G.secret.faceDown.push(G.eggs[seat]);
  G.secret.drawn = [];
  G.eggs[seat] = draw(G, random, seat);
  Object.assign(G, { hammer: seat, proposal: null, agreer: null });
}

function guess(context, seat, egg) {
  const { G } = context;
  if (G.proposal === null || !GUESSABLE.includes(egg)) return INVALID_MOVE;
  if (egg === G.eggs[seat]) {
    G.eggs.forEach((worn, wearer) => {
      G.scores[wearer] += wearer === seat ? 2 : Number(worn === "rainbow");
    });
    G.hammer = seat;
    endRound(context);
  } else {
    G.scores[seat] = Math.max(0, G.scores[seat] - 1);
    G.secret.used.push(G.eggs[seat]);
    G.eggs[seat] = null;
    G.out.push(seat);
    passTurn(context, seat);
  }
}

/** A client lacks the secrets, so it cannot work out a move ahead of the server. */
const onServer = (move) => ({
  move: (context, egg) => move(context, Number(context.playerID), egg),
  client: false,
});

export const EggSmash = {
  name: "egg-smash",
  minPlayers: 2,
  maxPlayers: 10,
  disableUndo: true,

  // Only the lobby may start a match: a client that starts one is sent its secrets.
  validateSetupData: (data) => (data ? undefined : "a match needs setupData"),

  setup({ ctx, random }) {
    const cards = Object.entries(BOX).flatMap(([card, count]) => Array(count).fill(card));
    const G = {
      scores: Array(ctx.numPlayers).fill(0),
      eggs: Array(ctx.numPlayers).fill(null),
      hammer: random.Die(ctx.numPlayers) - 1,
      unlucky: null, // the seat that it lies in front of
      overtime: false,
      // `drawn` holds the cards of the latest deal or swap.
      secret: { pile: random.Shuffle(cards), used: [], faceDown: [], drawn: [] },
    };
    deal(G, random);
    return G;
  },

  turn: { order: { first: ({ G }) => G.hammer, next: ({ ctx }) => ctx.playOrderPos } },

  moves: {
    __proto__: null, // or else a client could crash the server with a move named "constructor"
    propose: onServer(propose),
    agree: onServer(agree),
    swap: onServer(swap),
    guess: onServer(guess),
  },

  /** A spectator sees no eggs, since a player could open a second window. */
  playerView({ G: { secret, ...G }, playerID }) {
    const isHidden = (seat) => !playerID || seat === Number(playerID);
    return { ...G, eggs: G.eggs.map((egg, seat) => (egg && isHidden(seat) ? "hidden" : egg)) };
  },
};
