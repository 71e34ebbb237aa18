// An MCP server whose one tool takes either an id or a title.
import { createInterface } from 'node:readline';

const inputSchema = {
  type: 'object',
  properties: { id: { type: 'string' }, title: { type: 'string' } },
  anyOf: [{ required: ['id'] }, { required: ['title'] }],
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'notes', version: '1' } },
    'tools/list': { tools: [{ name: 'open', description: 'Opens a note.', inputSchema }] },
  };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
}
