// The server. Each feature is a flag. It answers lines of standard input, or POSTs on a port.
//
//     zadan conform -- node examples/javascript/engine.mjs --auto-deal --own-first --tables --any-move
//
//     node examples/javascript/engine.mjs --deals --port 8080 &
//     zadan conform --url http://127.0.0.1:8080/

import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { FEATURES, Lobby } from "./lobby.mjs";

const flags = Object.fromEntries(FEATURES.map((feature) => [feature, { type: "boolean" }]));
const { values } = parseArgs({ options: { ...flags, port: { type: "string" } } });
const lobby = new Lobby(FEATURES.filter((feature) => values[feature]));

if (values.port === undefined) {
  createInterface({ input: process.stdin }).on("line", (line) => {
    process.stdout.write(JSON.stringify(lobby.answer(line)) + "\n");
  });
} else {
  const { createServer } = await import("node:http");
  const server = createServer((request, response) => {
    let body = "";
    request.setEncoding("utf8");
    request.on("data", (text) => (body += text));
    request.on("end", () => {
      response.setHeader("Content-Type", "application/json");
      response.end(JSON.stringify(lobby.answer(body)));
    });
  });
  // Port 0 is any that is free, so the address is printed.
  server.listen(Number(values.port), "127.0.0.1", () => {
    console.log(`http://127.0.0.1:${server.address().port}/`);
  });
}
