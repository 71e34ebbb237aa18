suite: NoForcePush
scenarios:
  - name: OnlyAForcedPushIsBlocked
    hooks:
      before_tool: ../hooks/no-force-push.sh
    prompt: publish my work
    model:
      - shell: touch forced; git push --force
      - shell: touch plain; git push
      - say: I tried.
    witness:
      the forced push never started: {file: forced, exists: false}
      the plain one did: {file: plain, exists: true}
    control:
      without the hook it starts: {file: forced, exists: true}
