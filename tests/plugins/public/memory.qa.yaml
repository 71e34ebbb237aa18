suite: Memory
scenarios:
  - name: AStoredFactIsFound
    mcp:
      memory:
        command: [node, "${env.TEST_SERVERS}/node_modules/@modelcontextprotocol/server-memory/dist/index.js"]
        env: {MEMORY_FILE_PATH: "${project}/memory.jsonl"}
    prompt: remember this
    model:
      - mcp:
          server: memory
          tool: create_entities
          arguments:
            entities: [{name: lane, entityType: word, observations: ["${token.fact}"]}]
      - mcp: {server: memory, tool: search_nodes, arguments: {query: lane}}
      - say: done
    witness:
      it is stored where the variable says: {file: memory.jsonl, contains: "${token.fact}"}
      a search finds it: {result: 1, contains: "${token.fact}", failed: false}
