#[[
qa_add_lane(<name>
  [SOURCES <file>... | TARGET <executable>] [SCENARIOS <file>...]
  [OWN_MAIN] [OPT_IN]
  [LINK <library>...]
  [KNOWN_DEFECTS <file>] [MATRIX <file>] [ALLOW_LIST <file>] [BUDGETS <file>]
  [TARGET_PATH <folder>...]
  [DEFAULT_TARGETS <target>...])

Builds the program lane_<name>, and registers each of its scenarios and plain TESTs as a CTest test
with the label <name>. Labels, locks and timeouts come from the C++ source, and are read each time
ctest starts. The test qa-lanes.verdict follows any run that includes a scenario.

  SOURCES          The lane's source files.
  TARGET           An existing GoogleTest program to use instead. Implies OWN_MAIN.
  SCENARIOS        YAML files, or folders of *.qa.yaml. They are read each time the lane starts.
  OWN_MAIN         Do not link QaLanes::main. The program's main() calls qa::RunAllTests().
  OPT_IN           Register the scenarios only when QA_WITH holds <name>.
  LINK             Further libraries, such as QaLanes::wire.
  KNOWN_DEFECTS    A JSON list of failures that the product is known to have.
  MATRIX           A Markdown table with one row for each scenario. Links QaLanes::release.
  ALLOW_LIST       The differences from the oracle that are accepted. Links QaLanes::parity.
  BUDGETS          What the measurements may come to. Links QaLanes::cost.
  TARGET_PATH      Folders of target folders, searched after QA_TARGET_PATH.
  DEFAULT_TARGETS  The targets to run on when QA_TARGETS is unset. Default: codex and pi.

Set QA_LANES_UNTESTED_AS_SKIPPED to make CTest show UNTESTED as Skipped, and the verdict take
it for a caveat. Set QA_LANES_ALLOW_NOT_APPLICABLE to make a scenario that applies to no chosen
target a caveat, where it would make the verdict INCONCLUSIVE.

Example:
  qa_add_lane(plugin SOURCES plugin_scenarios.cpp DEFAULT_TARGETS pi)
#]]
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/QaLanesCore.cmake")

# Sets <out> to <text> as a C++ string literal.
function(_qa_cpp_string out text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "\n" "\\n" text "${text}")
  set(${out} "\"${text}\"" PARENT_SCOPE)
endfunction()

function(_qa_check_lane_name name)
  if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_-]*$")
    message(FATAL_ERROR "qa_add_lane: \"${name}\" is no lane name: use letters, digits, '_' and '-'.")
  endif()
  get_property(others GLOBAL PROPERTY QA_LANES_NAMES)
  if(name IN_LIST others)
    message(FATAL_ERROR "qa_add_lane: there is a lane \"${name}\" already.")
  endif()
  foreach(other IN LISTS others)
    if(name MATCHES "${other}" OR other MATCHES "${name}")
      message(FATAL_ERROR "qa_add_lane: the lane names \"${name}\" and \"${other}\" overlap, and "
                          "`ctest -L` takes a regex, so one would select the other. Rename one.")
    endif()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY QA_LANES_NAMES "${name}")
endfunction()

# An IDE may select tests by number, and lists them again only after CMake has configured. Without
# this, a scenario added to a YAML file shifts the numbers, and the IDE runs another scenario.
function(_qa_depend_on_scenario_files path)
  if(IS_DIRECTORY "${path}")
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${path}")
    file(GLOB_RECURSE files FOLLOW_SYMLINKS CONFIGURE_DEPENDS "${pattern}/*.yaml" "${pattern}/*.yml")
  else()
    set(files "${path}")
  endif()
  foreach(file IN LISTS files)
    # CMake's own log is YAML too.
    if(EXISTS "${file}" AND NOT file MATCHES "/(CMakeFiles|node_modules)/")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    endif()
  endforeach()
endfunction()

# Compiles what the lane must know into its program, so that it also runs without CTest.
function(_qa_add_lane_settings program name)
  get_property(prefix GLOBAL PROPERTY QA_LANES_PREFIX)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  set(build_folder "${CMAKE_BINARY_DIR}")
  set(evidence_root "${CMAKE_BINARY_DIR}/evidence")
  foreach(keyword IN ITEMS KNOWN_DEFECTS MATRIX ALLOW_LIST BUDGETS)
    string(TOLOWER ${keyword} member)
    set(${member} "")
    if(arg_${keyword})
      cmake_path(ABSOLUTE_PATH arg_${keyword} NORMALIZE OUTPUT_VARIABLE ${member})
    endif()
  endforeach()
  set(lines "")
  foreach(member IN ITEMS name prefix folder build_folder evidence_root known_defects matrix allow_list
      budgets)
    _qa_cpp_string(literal "${${member}}")
    string(APPEND lines "  lane.${member} = ${literal};\n")
  endforeach()
  foreach(folder IN LISTS arg_TARGET_PATH)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    _qa_cpp_string(literal "${folder}")
    string(APPEND lines "  lane.target_folders.emplace_back(${literal});\n")
  endforeach()
  foreach(target IN LISTS arg_DEFAULT_TARGETS)
    _qa_cpp_string(literal "${target}")
    string(APPEND lines "  lane.default_targets.emplace_back(${literal});\n")
  endforeach()
  foreach(file IN LISTS arg_SCENARIOS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    _qa_cpp_string(literal "${file}")
    string(APPEND lines "  lane.scenario_files.emplace_back(${literal});\n")
    _qa_depend_on_scenario_files("${file}")
  endforeach()
  if(arg_SCENARIOS)
    string(APPEND lines "  lane.preparations.push_back(qa::internal::AdoptScenarioFiles);\n")
  endif()
  if(arg_MATRIX)
    string(APPEND lines "  lane.preparations.push_back(qa::internal::AdoptMatrix);\n")
  endif()
  if(arg_OPT_IN)
    string(APPEND lines "  lane.opt_in = true;\n")
  endif()
  if(QA_LANES_UNTESTED_AS_SKIPPED)
    string(APPEND lines "  lane.untested_as_skipped = true;\n")
  endif()
  if(QA_LANES_ALLOW_NOT_APPLICABLE)
    string(APPEND lines "  lane.allow_not_applicable = true;\n")
  endif()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/lane_${name}_settings.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [=[
#include "qa/lane.h"

[[maybe_unused]] static const bool kLaneIsSet = [] {
  qa::internal::LaneSettings& lane = qa::internal::Lane();
@lines@  qa::internal::RecordSelectedScenario();
  return true;
}();
]=])
  target_sources(${program} PRIVATE "${source}")
endfunction()

function(_qa_register_with_ctest program name)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/lane_${name}_tests")
  set(lanes_file "${CMAKE_BINARY_DIR}/CMakeFiles/qa-lanes-names.txt")
  get_property(names GLOBAL PROPERTY QA_LANES_NAMES)
  file(WRITE "${lanes_file}" "${names}")
  if(QA_LANES_UNTESTED_AS_SKIPPED)
    set_property(GLOBAL PROPERTY QA_LANES_VERDICT_FLAGS --allow untested)
  endif()
  set(flags_file "${CMAKE_BINARY_DIR}/CMakeFiles/qa-lanes-verdict-flags.txt")
  get_property(flags GLOBAL PROPERTY QA_LANES_VERDICT_FLAGS)
  file(WRITE "${flags_file}" "${flags}")
  set(judge "[==[$<TARGET_FILE:QaLanes::cli>]==] [==[${CMAKE_BINARY_DIR}/evidence]==]")
  file(GENERATE OUTPUT "${stem}-$<CONFIG>.cmake" CONTENT "
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/QaLanesDiscover.cmake]==])
_qa_discover_lane(${name} [==[$<TARGET_FILE:${program}>]==] [==[${lanes_file}]==] ${judge})
_qa_add_verdict(${judge} [==[${flags_file}]==])
")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    file(WRITE "${stem}.cmake"
      "set(_qa_stem [==[${stem}]==])\ninclude(\"\${_qa_stem}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
  else()
    file(WRITE "${stem}.cmake" "include([==[${stem}-${CMAKE_BUILD_TYPE}.cmake]==])\n")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

# What `qa-lanes list` reads: the path of each lane's program, one to a line.
function(_qa_write_program_list)
  get_property(programs GLOBAL PROPERTY QA_LANES_LANE_PROGRAMS)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>\n")
  list(JOIN programs "" lines)
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/$<$<BOOL:${multi_config}>:$<CONFIG>/>qa-lanes-programs.txt"
    CONTENT "${lines}")
endfunction()

function(_qa_remember_program program)
  get_property(programs GLOBAL PROPERTY QA_LANES_LANE_PROGRAMS)
  if(program IN_LIST programs)
    message(FATAL_ERROR "qa_add_lane: the program ${program} is a lane already.")
  elseif(NOT programs)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _qa_write_program_list)
  endif()
  set_property(GLOBAL APPEND PROPERTY QA_LANES_LANE_PROGRAMS ${program})
endfunction()

function(_qa_check_program name program)
  set(type "")
  if(TARGET ${program})
    get_target_property(type ${program} TYPE)
  endif()
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "qa_add_lane(${name}): TARGET ${program} is no executable of this project. "
                        "Call add_executable(${program} ...) first.")
  endif()
endfunction()

function(qa_add_lane name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_MAIN;OPT_IN"
    "TARGET;KNOWN_DEFECTS;MATRIX;ALLOW_LIST;BUDGETS" "SOURCES;SCENARIOS;LINK;TARGET_PATH;DEFAULT_TARGETS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "qa_add_lane(${name}): unknown argument, or keyword without a value: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT arg_SOURCES AND NOT arg_SCENARIOS AND NOT arg_TARGET)
    message(FATAL_ERROR "qa_add_lane(${name}) needs SOURCES, SCENARIOS or TARGET.")
  endif()
  _qa_check_lane_name("${name}")
  _qa_apply_core_lane_arguments()

  if(arg_TARGET)
    set(program ${arg_TARGET})
    _qa_check_program(${name} ${program})
    target_sources(${program} PRIVATE ${arg_SOURCES})
  else()
    set(program lane_${name})
    add_executable(${program} ${arg_SOURCES})
    if(NOT arg_OWN_MAIN)
      list(APPEND arg_LINK QaLanes::main)
    endif()
  endif()
  _qa_remember_program(${program})
  set(keywords MATRIX ALLOW_LIST BUDGETS SCENARIOS)
  set(rooms release parity cost yaml)
  foreach(keyword room IN ZIP_LISTS keywords rooms)
    if(arg_${keyword})
      list(PREPEND arg_LINK QaLanes::${room})
    endif()
  endforeach()
  # A property, since the program may already use either signature of target_link_libraries().
  set_property(TARGET ${program} APPEND PROPERTY LINK_LIBRARIES QaLanes::framework ${arg_LINK})
  add_dependencies(${program} QaLanes::cli QaLanes::keeper QaLanes::tap)
  _qa_add_lane_settings(${program} ${name})
  _qa_register_with_ctest(${program} ${name})
endfunction()
