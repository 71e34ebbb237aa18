add_executable(qa-lanes
  budgets_command.cpp
  capabilities_command.cpp
  doctor_command.cpp
  examination.cpp
  gate_command.cpp
  judging.cpp
  lane_listing.cpp
  list_command.cpp
  main.cpp
  report_command.cpp
  run_command.cpp
  starter_commands.cpp
  try_command.cpp
  ui_command.cpp
  unlisted_command.cpp
  verdict_command.cpp
  yaml_lane.cpp
)
_qa_share_private_headers(qa-lanes cli)
target_include_directories(qa-lanes PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(qa-lanes PRIVATE
  CLI11::CLI11
  fmt::fmt
  qa_budgets
  qa_drivers
  qa_gates
  qa_report
  qa_runner
  qa_starter
  qa_ui
)
# Of each template the linker keeps the first copy. These are optimised, and so must come first.
target_sources(qa-lanes PRIVATE $<TARGET_OBJECTS:qa_base> $<TARGET_OBJECTS:qa_evidence>)
_qa_compile_as_one(qa-lanes)
# CLI11 is heavy, and stays on its own.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
