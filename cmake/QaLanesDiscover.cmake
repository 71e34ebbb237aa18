# Read by ctest each time it starts; see qa_add_lane().

# CTest would give two tests of one name the labels of both, and their evidence would merge.
# Sets <out> to the reason if another lane has a test of the listing.
function(_qa_claim_names lane listing out)
  set(${out} "" PARENT_SCOPE)
  string(REGEX MATCHALL "--gtest_filter=[^]]+" tests "${listing}")
  foreach(test IN LISTS tests)
    get_property(owner GLOBAL PROPERTY "QA_LANES_OWNER${test}")
    if(NOT "${owner}" STREQUAL "")
      string(REPLACE "--gtest_filter=" "" test "${test}")
      set(${out} "the lane ${owner} has a test named ${test} too; rename one" PARENT_SCOPE)
      return()
    endif()
    set_property(GLOBAL PROPERTY "QA_LANES_OWNER${test}" "${lane}")
  endforeach()
endfunction()

# The scenarios of a lane that gives no listing have no tests, so no test that we could add is sure to
# be selected. Only stopping CTest fails every selection.
function(_qa_refuse_run name cause cli evidence_root)
  file(STRINGS /proc/self/cmdline only_listing REGEX "^(-N|--show-only.*|--print-labels)$")
  if(EXISTS "${cli}" AND NOT only_listing)
    # Or `latest` would go on showing an older run's verdict.
    set(ENV{QA_CTEST_LANE} "${name}")
    execute_process(COMMAND "${cli}" unlisted --ctest "${evidence_root}" "--cause=${cause}" ERROR_QUIET)
    execute_process(COMMAND "${cli}" verdict --ctest "${evidence_root}" ERROR_QUIET)
  endif()
  # CMake does not wrap a line that starts with a blank.
  string(REPLACE "\n" "\n " cause "${cause}")
  message(FATAL_ERROR " The lane ${name} cannot be listed: ${cause}")
endfunction()

function(_qa_discover_lane name program lanes_file cli evidence_root)
  file(READ "${lanes_file}" lanes)
  set(ENV{QA_LIST_AS} ctest)
  set(ENV{QA_LIST_LANES} "${lanes}")
  execute_process(COMMAND "${program}" TIMEOUT 60
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  unset(ENV{QA_LIST_AS})
  unset(ENV{QA_LIST_LANES})
  # A lane's own main() may print too.
  if(status EQUAL 0 AND output MATCHES "# qa-lanes listing begins\n(.*)# qa-lanes listing ends")
    set(listing "${CMAKE_MATCH_1}")
    # CTest would hide these with the output of each test that passes.
    string(REGEX MATCHALL "Not searched for scenarios: [^\n]*" skipped_paths "${errors}")
    foreach(line IN LISTS skipped_paths)
      message("${line}")
    endforeach()
    _qa_claim_names(${name} "${listing}" errors)
    if(errors STREQUAL "")
      cmake_language(EVAL CODE "${listing}")
      return()
    endif()
  endif()
  string(REGEX REPLACE "^error: |\n+$" "" cause "${errors}")
  if(cause STREQUAL "")
    set(cause "${program} gave no listing (${status}). Is it built, and does its main() call qa::RunAllTests()?")
  endif()
  if(EXISTS "${program}")
    _qa_refuse_run("${name}" "${cause}" "${cli}" "${evidence_root}")
  endif()
  # Building only the lanes that one means to run is no mistake.
  set(test "lane_${name}.CannotBeListed")
  if(EXISTS "${cli}")
    add_test("${test}" "${cli}" unlisted --ctest "${evidence_root}" "--cause=${cause}")
  else()
    add_test("${test}" sh -c [[printf '%s\n' "$0"; exit 4]] "${cause}")
  endif()
  set_tests_properties("${test}" PROPERTIES
    LABELS "${name}" FIXTURES_REQUIRED qa-lanes ENVIRONMENT "QA_CTEST_LANE=${name}")
endfunction()

function(_qa_add_verdict program evidence_root flags_file)
  get_property(added GLOBAL PROPERTY QA_LANES_VERDICT_ADDED)
  if(NOT added)
    set_property(GLOBAL PROPERTY QA_LANES_VERDICT_ADDED TRUE)
    file(READ "${flags_file}" flags)
    add_test(qa-lanes.verdict "${program}" verdict --ctest "${evidence_root}" ${flags})
    set_tests_properties(qa-lanes.verdict PROPERTIES
      FIXTURES_CLEANUP qa-lanes ENVIRONMENT QA_CTEST_LANE=verdict TIMEOUT 120)
  endif()
endfunction()
