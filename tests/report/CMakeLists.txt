find_package(pugixml CONFIG REQUIRED)
find_package(valijson CONFIG REQUIRED)

qa_add_self_test(report
  SOURCES page_data.cpp program_test.cpp reports_test.cpp schema_test.cpp stored_plan_test.cpp
    stored_run.cpp verdict_test.cpp
  LINK qa_report OpenSSL::Crypto pugixml::pugixml valijson ZLIB::ZLIB
  DEPENDS qa-lanes)

# It tests the page's script, and its 10,000 results take minutes to write under a sanitizer.
if(NOT QA_LANES_SANITIZE)
  add_test(NAME ReportPage.WorksInChromium
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/browser/run" "${CMAKE_CURRENT_SOURCE_DIR}/browser/page.test.js" "${PROJECT_BINARY_DIR}")
  add_test(NAME ReportPage.ExplainsRealAgents
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/browser/run" "${CMAKE_CURRENT_SOURCE_DIR}/browser/agents.test.js" "${PROJECT_BINARY_DIR}")
  set_tests_properties(ReportPage.WorksInChromium ReportPage.ExplainsRealAgents PROPERTIES LABELS self TIMEOUT 600)
endif()
