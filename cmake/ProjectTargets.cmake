# How this project builds its own libraries, programs and tests. Users need only QaLanes.cmake.

# When it optimises, GCC 12 sees overlapping copies inside std::string that are not there.
set(QA_LANES_OPTIMISER_QUIRKS $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>:-Wno-restrict>)

if(PROJECT_IS_TOP_LEVEL)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    unset(CMAKE_CXX_COMPILER_LAUNCHER CACHE)
  endif()
  find_program(QA_LANES_MOLD mold)
  if(QA_LANES_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
  # Designated initialisers leave members at their defaults on purpose.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Werror)
  add_compile_options($<$<NOT:$<CONFIG:>>:${QA_LANES_OPTIMISER_QUIRKS}>)
  # From 13 on, GCC takes the result of At(value, "/a") for a reference into the pointer's string.
  add_compile_options($<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,13>>:-Wno-dangling-reference>)
  if(QA_LANES_SANITIZE)
    add_compile_options(-fsanitize=${QA_LANES_SANITIZE} -fno-sanitize-recover=all -g1)
    add_link_options(-fsanitize=${QA_LANES_SANITIZE})
    # GCC warns of each fence in Asio, which ThreadSanitizer does not model.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  endif()
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

# With no build type, only code on a hot path is optimised: -O2 doubles the time to compile.
function(_qa_optimise target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2> ${QA_LANES_OPTIMISER_QUIRKS})
endfunction()

# Most of the time to compile a small file goes into the JSON and GoogleTest headers.
function(_qa_compile_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Lets the targets of this project that link <target>, and no others, include the private headers
# of this folder as "<room>/<file>". So the link graph alone says which room may include which.
function(_qa_share_private_headers target room)
  set(folder "${PROJECT_BINARY_DIR}/rooms/${room}")
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}/${room}" SYMBOLIC)
  set_target_properties(${target} PROPERTIES QA_LANES_OWN ON)
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:QA_LANES_OWN>>:${folder}>>")
endfunction()

# qa_add_room(<room> [OPTIMISE] SOURCES <file>... [PUBLIC <library>...] [PRIVATE <library>...])
# One static library, qa_<room>, of this folder. Its public headers are in include/qa.
function(qa_add_room room)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISE" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(qa_${room} STATIC ${arg_SOURCES})
  target_compile_features(qa_${room} PUBLIC cxx_std_20)
  _qa_share_private_headers(qa_${room} ${room})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(qa_${room} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  endif()
  target_link_libraries(qa_${room} PUBLIC ${arg_PUBLIC} PRIVATE fmt::fmt ${arg_PRIVATE})
  _qa_compile_as_one(qa_${room})
  if(arg_OPTIMISE)
    _qa_optimise(qa_${room})
  endif()
endfunction()

# qa_add_internal_program(<name> SOURCES <file>... LINK <library>...)
# A test, stand-in or benchmark: never installed, and free to include private headers.
function(qa_add_internal_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES QA_LANES_OWN ON)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/mock/src" "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name} PRIVATE ${arg_LINK} fmt::fmt)
endfunction()

# qa_add_self_test(<name> SOURCES <file>... LINK <library>... [DEPENDS <target>...] [TIMEOUT <s>])
# A GoogleTest program, test_<name>, whose tests carry the label "self".
function(qa_add_self_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "SOURCES;LINK;DEPENDS")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 120)
  endif()
  qa_add_internal_program(test_${name} SOURCES ${arg_SOURCES}
    LINK ${arg_LINK} qa_test_support GTest::gmock GTest::gtest_main)
  if(arg_DEPENDS)
    add_dependencies(test_${name} ${arg_DEPENDS})
  endif()
  add_dependencies(self_tests test_${name})
  include(GoogleTest)
  gtest_discover_tests(test_${name} DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS self TIMEOUT ${arg_TIMEOUT})
endfunction()

# Makes schemas/<name>.schema.json a string constant in the header "schemas/<name>.schema.h".
function(qa_embed_schema target name constant)
  set(schema "${PROJECT_SOURCE_DIR}/schemas/${name}.schema.json")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${schema}")
  file(READ "${schema}" text)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/schemas/${name}.schema.h" @ONLY CONTENT [[
#pragma once
namespace qa {
inline constexpr const char* @constant@ = R"schema(@text@)schema";
}
]])
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/generated")
endfunction()

# qa_add_script_tests(<file.py>... [TIMEOUT <s>] [PROCESSORS <n>])
# Python tests of what is used from outside: programs, packages and workflows. Each top-level
# class is one CTest test with the label "self", unless its name starts with an underscore.
function(qa_add_script_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TIMEOUT;PROCESSORS" "")
  # A sanitizer's build is for the GoogleTest programs. These limit memory, and link plain code to ours.
  if(QA_LANES_SANITIZE)
    return()
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  if(NOT arg_PROCESSORS)
    set(arg_PROCESSORS 1)
  endif()
  foreach(script IN LISTS arg_UNPARSED_ARGUMENTS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(READ ${script} text)
    string(REGEX MATCHALL "\nclass +[^_ (:][^ (:]*" classes "\n${text}")
    list(TRANSFORM classes REPLACE "\nclass +" "")
    if(NOT classes OR NOT text MATCHES "\n *main\\(\\)")
      message(FATAL_ERROR "${script} would test nothing: it needs a class, and a call of main()")
    endif()
    foreach(class IN LISTS classes)
      # The system's Python is the one that sees the packages of scripts/packages/tests.
      add_test(NAME ${class} COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${class})
      set_tests_properties(${class} PROPERTIES
        LABELS self TIMEOUT ${arg_TIMEOUT} PROCESSORS ${arg_PROCESSORS} SKIP_RETURN_CODE 77
        ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support;TEST_BUILD_DIR=${PROJECT_BINARY_DIR}")
    endforeach()
  endforeach()
endfunction()

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/cli/version.h"
  CONTENT "#pragma once\ninline constexpr const char* kVersion = \"@PROJECT_VERSION@\";\n")
