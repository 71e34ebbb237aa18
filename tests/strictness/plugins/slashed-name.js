// A pi extension whose tool has a name that no provider takes.
export default function (pi) {
  pi.registerTool({
    name: 'notes/search',
    label: 'Search notes',
    description: 'Searches the notes.',
    parameters: { type: 'object', properties: {} },
    execute: async () => ({ content: [{ type: 'text', text: 'none' }] }),
  });
}
