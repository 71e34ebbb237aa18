suite: Plugin
scenarios:
  - name: ItsSkillReachesTheModel
    plugins: ../kit
    prompt: hello
    model:
      - say: done
    witness:
      the model is told of the skill: {sent: all, contains: kit-tidying}
    control:
      the model is not told of it: {sent: all, lacks: kit-tidying}
