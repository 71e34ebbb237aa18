qa_add_room(attempt
  SOURCES
    assignment.cpp
    attempt.cpp
    crlf_failure.cpp
    generated_ids.cpp
    judge.cpp
    known_defects.cpp
    last_words.cpp
    ledger.cpp
    mutation.cpp
    negative_checks.cpp
    pause.cpp
    record.cpp
    scenario_waiter.cpp
    settings.cpp
    snapshots.cpp
    stage.cpp
    stage_mutants.cpp
    stepping.cpp
    unawaited.cpp
    witnessing.cpp
  PUBLIC qa_drivers
  PRIVATE qa_compare)
qa_embed_schema(qa_attempt known-defects kKnownDefectsSchema)
