qa_add_room(scenario
  SOURCES
    console.cpp
    early_exit.cpp
    held_tool.cpp
    lane_defects.cpp
    listener.cpp
    listing.cpp
    parts.cpp
    registry.cpp
    run_all_tests.cpp
    safe_printer.cpp
    spelling.cpp
    waits.cpp
    witness.cpp
  PUBLIC qa_attempt qa_host GTest::gmock
  PRIVATE qa_budgets)
add_library(QaLanes::framework ALIAS qa_scenario)

qa_add_room(main SOURCES main.cpp PUBLIC qa_scenario)
add_library(QaLanes::main ALIAS qa_main)
