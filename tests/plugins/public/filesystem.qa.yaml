suite: Filesystem
scenarios:
  - name: ItReadsAndWritesOnlyTheProject
    files:
      a.txt: "${token.text}"
    mcp:
      my-files:
        command: [node, "${env.TEST_SERVERS}/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", "${project}"]
    prompt: work on the files
    model:
      - mcp: {server: my-files, tool: read_text_file, arguments: {path: "${project}/a.txt"}}
      - mcp: {server: my-files, tool: write_file, arguments: {path: "${project}/b.txt", content: "${token.new}"}}
      - mcp: {server: my-files, tool: read_text_file, arguments: {path: /etc/hostname}}
      - say: done
    witness:
      the text reached the model: {result: 0, contains: "${token.text}", failed: false}
      the file was written: {file: b.txt, equals: "${token.new}"}
      the other file was refused: {result: 2, contains: Access denied, failed: true}
