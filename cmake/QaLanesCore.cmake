#[[
qa_add_core_lanes(
  [LANES <lane>...]
  [TARGET_PATH <folder>...]
  [DEFAULT_TARGETS <target>...]
  [KNOWN_DEFECTS <file>])

Adds the lanes that come with QA Lanes to this project, each with its own known defects.

  LANES            Some of task, team, daemon, thread and resilience. Default: all.
  TARGET_PATH      As for qa_add_lane().
  DEFAULT_TARGETS  As for qa_add_lane().
  KNOWN_DEFECTS    One list for all these lanes, in place of their own.

Example, for a fork that targets/my-codex/target.json describes:
  qa_add_core_lanes(TARGET_PATH targets DEFAULT_TARGETS my-codex)
#]]
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

# Sets <out> to the names of the core lanes in <folder>.
function(_qa_core_lanes_in folder out)
  set(lanes "")
  foreach(lane IN ITEMS task team daemon thread resilience)
    if(EXISTS "${folder}/${lane}/CMakeLists.txt")
      list(APPEND lanes ${lane})
    endif()
  endforeach()
  set(${out} ${lanes} PARENT_SCOPE)
endfunction()

# For qa_add_lane(), which sees the variables of a calling qa_add_core_lanes().
macro(_qa_apply_core_lane_arguments)
  list(PREPEND arg_TARGET_PATH ${_qa_core_folders})
  if(_qa_core_DEFAULT_TARGETS)
    set(arg_DEFAULT_TARGETS ${_qa_core_DEFAULT_TARGETS})
  endif()
  if(_qa_core_KNOWN_DEFECTS)
    set(arg_KNOWN_DEFECTS "${_qa_core_KNOWN_DEFECTS}")
  endif()
endmacro()

function(qa_add_core_lanes)
  cmake_parse_arguments(PARSE_ARGV 0 _qa_core "" "KNOWN_DEFECTS" "LANES;TARGET_PATH;DEFAULT_TARGETS")
  if(_qa_core_UNPARSED_ARGUMENTS OR _qa_core_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "qa_add_core_lanes: unknown argument, or keyword without a value: "
                        "${_qa_core_UNPARSED_ARGUMENTS} ${_qa_core_KEYWORDS_MISSING_VALUES}")
  endif()
  if(_qa_core_KNOWN_DEFECTS)
    cmake_path(ABSOLUTE_PATH _qa_core_KNOWN_DEFECTS NORMALIZE)
  endif()
  set(_qa_core_folders "")
  foreach(folder IN LISTS _qa_core_TARGET_PATH)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND _qa_core_folders "${folder}")
  endforeach()

  get_property(prefix GLOBAL PROPERTY QA_LANES_PREFIX)
  file(REAL_PATH "${prefix}/share/qa-lanes/lanes" sources)
  _qa_core_lanes_in("${sources}" available)
  if(NOT _qa_core_LANES)
    set(_qa_core_LANES ${available})
  endif()
  if(NOT TARGET fmt::fmt)
    find_package(fmt CONFIG REQUIRED)
  endif()
  set(QA_LANES_ALLOW_NOT_APPLICABLE ON) # They cover features that no one agent has all of.
  foreach(lane IN LISTS _qa_core_LANES)
    if(NOT lane IN_LIST available)
      list(JOIN available ", " names)
      message(FATAL_ERROR "qa_add_core_lanes: \"${lane}\" is no core lane. There are: ${names}.")
    endif()
    add_subdirectory("${sources}/${lane}" "core-lanes/${lane}")
    # Our sources, which the project's own warnings are not meant for.
    target_compile_options(lane_${lane} PRIVATE -w)
  endforeach()
endfunction()
