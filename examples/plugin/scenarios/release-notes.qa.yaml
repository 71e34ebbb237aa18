suite: ReleaseNotes
scenarios:
  - name: TheModelIsToldOfTheSkill
    skills: ../skills/release-notes
    prompt: what can you do?
    model:
      - say: Many things.
    witness:
      the model knows its name: {sent: all, contains: release-notes}
      its body costs nothing until then: {sent: all, lacks: "Added, Changed and Fixed"}
    control:
      without it the model is not told: {sent: all, lacks: release-notes}
