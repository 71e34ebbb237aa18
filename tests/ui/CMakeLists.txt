# The tests of both pages run these scenarios. Being opt-in keeps them out of the real run.
qa_add_lane(shown OPT_IN SOURCES specimen.cpp LINK QaLanes::channel QaLanes::terminal TARGET_PATH targets)
add_dependencies(self_tests lane_shown lane_task qa-mock)

qa_add_script_tests(server_test.py)
if(NOT QA_LANES_SANITIZE)
  add_test(NAME LivePage.WorksInChromium
    COMMAND "${PROJECT_SOURCE_DIR}/tests/report/browser/run" "${CMAKE_CURRENT_SOURCE_DIR}/live.test.js" "${PROJECT_BINARY_DIR}")
  set_tests_properties(LivePage.WorksInChromium PROPERTIES LABELS self TIMEOUT 900)
endif()
