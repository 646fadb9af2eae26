// Lets zadan play on the server. It has no rules of its own: it hands each move to the framework as
// a client's socket would, and reports what came of it.
//
//     zadan conform -- node examples/boardgame.io/adapter.mjs

import { createInterface } from "node:readline";
import { createMatch, getFilterPlayerView } from "boardgame.io/dist/cjs/internal.js";
import { Master } from "boardgame.io/dist/cjs/master.js";
import { EggSmash } from "./game.mjs";
import { server } from "./server.mjs";

const FEATURES = ["auto-deal", "own-first", "any-seat", "any-move"];

let match = "0"; // a new id for each game: `wipe` keeps the log, which a sync would send again
let views = []; // by seat, the last message that its client was sent
const transport = {
  send: ({ playerID, ...message }) => (views[playerID] = forPlayer(playerID, message).args),
  sendAll: (message) => views.forEach((_, seat) => transport.send({ playerID: `${seat}`, ...message })),
};
const master = new Master(EggSmash, server.db, transport);
const forPlayer = getFilterPlayerView(master.game);
const stored = () => server.db.fetch(match, { state: true }).state;

function report({ G, ctx }) {
  const { scores, hammer, proposal, eggs, out, swapped, unlucky } = G;
  const phase = ctx.gameover ? "over" : proposal === null ? "propose" : "respond";
  const winners = ctx.gameover ? [ctx.gameover.winner] : [];
  const turn = Number(ctx.currentPlayer);
  return { phase, scores, winners, hammer, turn, proposal, eggs, out, swapped, unlucky, views };
}

async function start({ players }) {
  server.db.wipe(match);
  match = `${Number(match) + 1}`;
  server.db.createMatch(match, createMatch({ game: master.game, numPlayers: players, setupData: {} }));
  views = [];
  for (let seat = 0; seat < players; seat++) await master.onSync(match, `${seat}`);
  return { features: FEATURES, deal: stored().G.secret.drawn, state: report(stored()) };
}

async function play({ move, seat, egg }) {
  const before = stored();
  const action = { type: "MAKE_MOVE", payload: { type: move, args: [egg], playerID: `${seat}` } };
  await master.onUpdate(action, before._stateID, match, `${seat}`);
  const after = stored();
  const state = report(after);
  if (after._stateID === before._stateID) return { refused: "the move was not made", state };
  if (state.phase !== "propose") return { state };
  return { [move === "swap" ? "draws" : "deal"]: after.G.secret.drawn, state };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const answer = await ("zadan" in request ? start(request) : play(request));
  console.log(JSON.stringify({ id: request.id, ...answer }));
}
