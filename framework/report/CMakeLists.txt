find_package(pugixml CONFIG REQUIRED)

# _qa_embed_page(<room> <page.html> <style or script>...)
# Joins a page, the front end in report/page and the room's own files into one string, the room's
# kPageSource.
function(_qa_embed_page room html)
  set(files base.css grid.css scenario.css timeline.css dom.js address.js sections.js difference.js
    conversation.js chat.js chart.js timeline.js record.js attempt.js scenario.js grid.js)
  list(TRANSFORM files PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page/")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${html} ${files} ${ARGN})
  set(style "")
  set(program "")
  foreach(file IN LISTS files ARGN)
    file(READ ${file} text)
    if(file MATCHES "\\.css$")
      string(APPEND style "${text}")
    else()
      string(APPEND program "${text}")
    endif()
  endforeach()
  file(READ ${html} page)
  string(REPLACE "<!-- style -->" "<style>\n${style}</style>" page "${page}")
  string(REPLACE "<!-- program -->" "<script>\n'use strict';\n${program}</script>" page "${page}")
  # The source holds nothing else, so that a change of the page compiles in no time.
  set(source "${PROJECT_BINARY_DIR}/generated/${room}/page_source.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT
    "namespace qa::@room@ {\nextern const char* const kPageSource = R\"page(@page@)page\";\n}\n")
  target_sources(qa_${room} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

qa_add_room(report
  SOURCES attempt_detail.cpp attempt_order.cpp coverage.cpp event_reader.cpp grid.cpp html.cpp junit.cpp
    markdown.cpp matrices.cpp merge.cpp mutation_notes.cpp notes.cpp output_paths.cpp plan.cpp records.cpp
    reports.cpp shelf.cpp stored_plans.cpp summary.cpp text.cpp verdict.cpp
  PUBLIC qa_evidence
  PRIVATE OpenSSL::Crypto pugixml::pugixml qa_mock ZLIB::ZLIB)
# All of the page's data passes through it.
set_source_files_properties(shelf.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "$<$<CONFIG:>:-O2>;${QA_LANES_OPTIMISER_QUIRKS}")
_qa_embed_page(report page/report.html page/report.css page/shelf.js page/report.js)
