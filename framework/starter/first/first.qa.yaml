# yaml-language-server: $schema=scenarios.schema.json
# Run it with: qa-lanes run qa
suite: First
scenarios:
  - name: TheAgentRunsACommand
    # A token is a random word, so only the real path can carry it to a witness.
    files:
      note.txt: "${token.note}"
    # To test your own server, load it here, and have the model call one of its tools below.
    # mcp:
    #   mine:
    #     command: [node, "${here}/../server.js"]
    prompt: read the note
    # The model is scripted, and takes these steps in order. The agent is the real one.
    model:
      - shell: cat note.txt
      # - mcp: {server: mine, tool: my-tool, arguments: {name: value}}
      - say: I have read it.
    witness:
      the note reached the model: {result: 0, contains: "${token.note}", failed: false}
      the user got the answer: {answer: last, equals: I have read it.}
