// The game's server. To let clients in, call `server.run(8000)`.

import { Origins, Server } from "boardgame.io/dist/cjs/server.js";
import { EggSmash } from "./game.mjs";

export const server = Server({ games: [EggSmash], origins: [Origins.LOCALHOST] });

// boardgame.io 0.50 sends a client that joins the match's initial state, and does not put it
// through `playerView`. That holds the first eggs, the order of the pile and the seed.
const fetch = server.db.fetch.bind(server.db);
server.db.fetch = (match, wanted) => fetch(match, { ...wanted, initialState: false });
