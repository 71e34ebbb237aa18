suite: Everything
scenarios:
  - name: OverStdio
    mcp:
      every-thing:
        command: [node, "${env.TEST_SERVERS}/node_modules/@modelcontextprotocol/server-everything/dist/index.js"]
    prompt: try it
    model: &steps
      - mcp: {server: every-thing, tool: get-sum, arguments: {a: 1200, b: 34}}
      - mcp: {server: every-thing, tool: echo, arguments: {message: "${token.text}"}}
      - mcp: {server: every-thing, tool: get-tiny-image}
      - say: done
    witness: &witnesses
      the sum reached the model: {result: 0, contains: "1234", failed: false}
      so did the echo: {result: 1, contains: "${token.text}"}
      and the image: {result: 2, images: 1}
      the server got each call:
        calls: every-thing
        has: [{tool: get-sum, arguments: {a: 1200}}, {tool: echo}, {tool: get-tiny-image}]

  - name: OverHttp
    mcp:
      every-thing:
        command: [node, "${env.TEST_SERVERS}/node_modules/@modelcontextprotocol/server-everything/dist/index.js", streamableHttp]
        env: {PORT: "${port}"}
        url: http://127.0.0.1:${port}/mcp
    prompt: try it
    model: *steps
    witness: *witnesses
