// An MCP server on stdio with one tool, which looks a term up in a JSON file.
// Usage: node glossary.mjs GLOSSARY.json
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** @typedef {{ protocolVersion?: string, arguments?: { term?: string } }} Params */
/** @typedef {{ id?: number | string, method: string, params?: Params }} Request */

/** @type {Map<string, string>} */
const glossary = new Map(Object.entries(JSON.parse(readFileSync(process.argv[2], "utf8"))));

const DEFINE = {
  name: "define",
  description: "Looks a term up in the team's glossary.",
  inputSchema: { type: "object", properties: { term: { type: "string" } }, required: ["term"] },
  annotations: { readOnlyHint: true },
};

/**
 * @param {string} term
 * @returns {object}
 */
function define(term) {
  const meaning = glossary.get(term);
  const text = meaning ?? `The glossary has no entry for ${term}.`;
  return { content: [{ type: "text", text }], isError: meaning === undefined };
}

/**
 * @param {Request} request
 * @returns {object} The "result" or "error" member of the response.
 */
function answer({ method, params = {} }) {
  switch (method) {
    case "initialize":
      return {
        result: {
          protocolVersion: params.protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: "glossary", version: "1.0.0" },
        },
      };
    case "ping":
      return { result: {} };
    case "tools/list":
      return { result: { tools: [DEFINE] } };
    case "tools/call":
      return { result: define(params.arguments?.term ?? "") };
    default:
      return { error: { code: -32601, message: `no method ${method}` } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Request} */
  const request = JSON.parse(line);
  if (request.id === undefined) continue; // A notification gets no answer.
  console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...answer(request) }));
}
