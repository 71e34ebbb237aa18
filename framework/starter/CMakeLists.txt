# Makes the files in first/ string constants in "starter/first_files.h".
set(first_files first/first.qa.yaml first/workflow.yml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${first_files})
file(READ first/first.qa.yaml scenario)
file(READ first/workflow.yml workflow)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/starter/first_files.h" @ONLY CONTENT [[
#pragma once
inline constexpr const char* kFirstScenario = R"file(@scenario@)file";
inline constexpr const char* kFirstWorkflow = R"file(@workflow@)file";
]])

qa_add_room(starter
  SOURCES import.cpp init.cpp portable_call.cpp scenario_draft.cpp
  PUBLIC qa_yaml
  PRIVATE qa_report)
target_include_directories(qa_starter PRIVATE "${PROJECT_BINARY_DIR}/generated")
