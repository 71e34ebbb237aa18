// An MCP server whose tools have names that agents change. Each answers with its own name.
// Arguments: "crash", "mute", "unlisted", "late crash" and "linger" make it misbehave in that way.
import { createInterface } from "node:readline";

const mode = process.argv[2];
const long = "fetch-the-quarterly-revenue-report-for-every-region-and-then-compare-it-with";
const names = ["get-sum", "notes.search", "getUser", `${long}-last-year`, `${long}-the-plan`, "picture", "secret", "a-b", "a_b"];
const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

console.error("awkward: starting");
if (mode === "crash") throw new Error("no database");
if (mode === "linger") {
  setInterval(() => {}, 1000);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => {});
}

function answer({ method, params }) {
  if (method === "initialize") {
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "awkward", version: "1" } };
  }
  if (method === "tools/list" && mode === "late crash") throw new Error("no database");
  if (method === "tools/list" && mode !== "unlisted") {
    return { tools: names.map((name, number) => ({ name, description: `Does job ${number}.`, inputSchema: { type: "object", properties: {} } })) };
  }
  if (method !== "tools/call") return undefined;
  console.error(`awkward: called ${params.name}`);
  if (params.name === "picture") return { content: [{ type: "image", mimeType: "image/png", data: pixel }] };
  return { content: [{ type: "text", text: params.name === "secret" ? `it is ${process.env.OWN_WORD}` : `I am ${params.name}` }] };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.id === undefined || mode === "mute") continue;
  const result = answer(request);
  console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...(result ? { result } : { error: { code: -32601, message: "unknown" } }) }));
}
