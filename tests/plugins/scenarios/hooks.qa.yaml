suite: Hooks
scenarios:
  - name: EachMomentHasItsHook
    hooks:
      session_start: [sh, -c, 'cat > /dev/null']
      prompt: [sh, -c, 'cat > /dev/null']
      before_tool: [sh, -c, 'cat > /dev/null']
      after_tool: [sh, -c, 'cat > /dev/null']
      turn_end: [sh, -c, 'cat > /dev/null']
    files: {in.txt: "${token.output}"}
    prompt: ${token.prompt}
    model:
      - shell: "cat in.txt # ${token.command}"
      - say: done
    witness:
      the session starts once: {hook: session_start, count: 1}
      the prompt is told: {hook: prompt, contains: "${token.prompt}"}
      the call is told before it runs: {hook: before_tool, contains: "${token.command}", lacks: "${token.output}"}
      its result is told after: {hook: after_tool, contains: "${token.output}"}
      the turn ends once: {hook: turn_end, count: 1}

  - name: AHookBlocksACall
    hooks:
      before_tool: [sh, -c, 'cat > /dev/null; echo "not now ${token.why}" >&2; exit 2']
    prompt: write it
    model:
      - shell: echo made > out.txt
      - say: done
    witness:
      the command did not run: {file: out.txt, exists: false}
      the model is told of that: {result: 0, failed: true}
      its reason and its exit code are on record: {hook: before_tool, contains: ["${token.why}", exit code 2]}
    control:
      the command ran: {file: out.txt, equals: "made\n"}
