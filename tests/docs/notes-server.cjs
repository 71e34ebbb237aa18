// The MCP server that the manual's scenarios test. It speaks on stdio or, with --port, streamable HTTP.
const { appendFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { createInterface } = require("node:readline");
const { json } = require("node:stream/consumers");
const { parseArgs } = require("node:util");

const TOOLS = [
  {
    name: "add-note",
    description: "Keeps a note.",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  },
  { name: "list-notes", description: "Lists the notes.", inputSchema: { type: "object", properties: {} } },
];
const notes = [];

function call({ name, arguments: values }) {
  if (name === "list-notes") return notes.join("\n");
  notes.push(values.text);
  if (process.env.NOTES_FILE) appendFileSync(process.env.NOTES_FILE, `${values.text}\n`);
  return "kept";
}

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: TOOLS }),
  "tools/call": (params) => ({ content: [{ type: "text", text: call(params) }] }),
};

// A notification gets none.
function answerTo({ id, method, params }) {
  if (id === undefined) return "";
  const outcome = METHODS[method] ? { result: METHODS[method](params) } : { error: { code: -32601, message: method } };
  return `${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`;
}

const { port } = parseArgs({ options: { port: { type: "string" } } }).values;
if (port) {
  createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const answer = answerTo(await json(request));
    return response.writeHead(answer ? 200 : 202, { "content-type": "application/json" }).end(answer);
  }).listen(Number(port), "127.0.0.1");
} else {
  createInterface({ input: process.stdin }).on("line", (line) => process.stdout.write(answerTo(JSON.parse(line))));
}
