suite: Terms
scenarios:
  - name: ADefinitionReachesTheModel
    files:
      terms.json: '{"lane": "${token.meaning}"}'
    mcp:
      glossary:
        command: [node, ../server/glossary.mjs, "${project}/terms.json"]
    prompt: what are a lane and an alley?
    model:
      - mcp: {server: glossary, tool: define, arguments: {term: lane}}
      - mcp: {server: glossary, tool: define, arguments: {term: alley}}
      - say: I found one of them.
    witness:
      the model got the definition: {result: 0, contains: "${token.meaning}", failed: false}
      an unknown term is refused: {result: 1, contains: no entry for alley, failed: true}
