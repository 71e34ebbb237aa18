qa_add_room(base OPTIMISE
  SOURCES absence.cpp backtracking.cpp config_formats.cpp digest.cpp files.cpp json.cpp json_pattern.cpp
    pattern.cpp placeholders.cpp printable.cpp random.cpp redactor.cpp schema.cpp settings.cpp text.cpp validator.cpp
    checked_vector.cpp config_secrets.cpp credential_files.cpp line_endings.cpp password_syntax.cpp
    credentials.cpp mutants.cpp repeats.cpp secret_names.cpp secret_shapes.cpp
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE Boost::headers OpenSSL::Crypto re2::re2 ${QA_LANES_YAML_CPP})
# toml++ is compiled in, so that a lane needs no library for it.
target_include_directories(qa_base SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
# Each of these has a heavy library to itself.
set_source_files_properties(backtracking.cpp config_formats.cpp json.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(backtracking.cpp config_formats.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:>:-O0>)
# Left to itself, GCC makes two calls for each byte that is parsed. gnu::flatten takes minutes to compile.
set_source_files_properties(json.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:--param=early-inlining-insns=80>)
