suite: Names
shared:
  mcp:
    my-server:
      command: [node, ../awkward-server.mjs]
      env: {OWN_WORD: "${token.word} $HOME $${HOME}"}
scenarios:
  - name: EachToolIsCalledByTheServersName
    prompt: call them
    model:
      - mcp: {server: my-server, tool: get-sum}
      - mcp: {server: my-server, tool: notes.search}
      - mcp: {server: my-server, tool: getUser}
      - mcp: {server: my-server, tool: fetch-the-quarterly-revenue-report-for-every-region-and-then-compare-it-with-the-plan}
      - mcp: {server: my-server, tool: picture}
      - mcp: {server: my-server, tool: secret}
      - shell: 'echo "the shell has [$OWN_WORD]"'
      - mcp: {server: my-server, tool: a-b}
      - mcp: {server: my-server, tool: a_b}
      - say: done
    witness:
      a dash: {result: 0, contains: I am get-sum, failed: false}
      a dot: {result: 1, contains: I am notes.search}
      a capital: {result: 2, contains: I am getUser}
      a long name that differs from another at its end: {result: 3, contains: with-the-plan, failed: false}
      the image arrives: {result: 4, images: 1}
      the server has its variable as it was typed: {result: 5, contains: "it is ${token.word} $HOME $${HOME}"}
      the agent does not have it: {result: 6, contains: "the shell has []"}
      one of two names that differ only in a dash: {result: 7, contains: I am a-b}
      the other: {result: 8, contains: I am a_b}
      each call arrived once: {calls: my-server, count: 8}
      its stderr is kept: {stderr: my-server, contains: "awkward: called get-sum"}
