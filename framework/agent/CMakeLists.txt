qa_add_room(agent
  SOURCES agent.cpp contain.cpp driver.cpp event_log.cpp identity.cpp one_shot.cpp results.cpp
    setup.cpp side_requests.cpp team.cpp thread.cpp transcript.cpp transcript_query.cpp transcripts.cpp turn.cpp
    warm_caches.cpp
    hook_crash.cpp hook_log.cpp load_failures.cpp loading.cpp mcp_http.cpp mcp_log.cpp mcp_stdio.cpp plugins.cpp
    program.cpp tap.cpp
    board.cpp command_mutants.cpp sidecar.cpp team_state.cpp templates.cpp
  PUBLIC qa_target qa_wire
  PRIVATE SQLite::SQLite3)
