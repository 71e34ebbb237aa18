add_library(qa_mock STATIC
  src/dialect/anthropic.cpp
  src/dialect/body.cpp
  src/dialect/chat.cpp
  src/dialect/codec.cpp
  src/dialect/content.cpp
  src/dialect/fields.cpp
  src/dialect/gemini.cpp
  src/dialect/responses.cpp
  src/dialect/routes.cpp
  src/dialect/seal.cpp
  src/http/compression.cpp
  src/http/server.cpp
  src/provider/checks.cpp
  src/provider/conversation.cpp
  src/provider/debugging.cpp
  src/provider/delivery.cpp
  src/provider/engine.cpp
  src/provider/gate.cpp
  src/provider/hooks.cpp
  src/provider/journal.cpp
  src/provider/provider.cpp
  src/reply/events.cpp
  src/reply/reader.cpp
  src/rules/anthropic.cpp
  src/rules/breaches.cpp
  src/rules/catalog.cpp
  src/rules/chat.cpp
  src/rules/gemini.cpp
  src/rules/responses.cpp
  src/rules/schemas.cpp
  src/rules/stored.cpp
  src/rules/tools.cpp
  src/script/matcher.cpp
  src/script/names.cpp
  src/script/request.cpp
  src/script/step.cpp)
add_library(QaLanes::mock ALIAS qa_mock)
target_include_directories(qa_mock PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" PRIVATE src)
target_link_libraries(qa_mock PUBLIC qa_base PRIVATE Boost::headers fmt::fmt simdjson::simdjson Threads::Threads
  ZLIB::ZLIB zstd::libzstd_shared)
set_source_files_properties(src/dialect/body.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
_qa_optimise(qa_mock)

# Script files and cassettes. Apart, so that a lane without them needs no TLS.
add_library(qa_mock_files STATIC
  src/files/aliasing.cpp
  src/files/fingerprint.cpp
  src/files/recorder.cpp
  src/files/replay.cpp
  src/files/rivals.cpp
  src/files/script_file.cpp
  src/files/script_reader.cpp
  src/files/secrets.cpp
  src/files/upstream.cpp
  src/http/client.cpp)
add_library(QaLanes::mock_files ALIAS qa_mock_files)
target_include_directories(qa_mock_files PRIVATE src)
target_link_libraries(qa_mock_files PUBLIC qa_mock PRIVATE Boost::headers fmt::fmt OpenSSL::SSL)
qa_embed_schema(qa_mock_files script kScriptSchema)
qa_embed_schema(qa_mock_files cassette kCassetteSchema)

add_library(qa_mock_chat STATIC
  src/chat/bus.cpp
  src/chat/inbound.cpp
  src/chat/telegram.cpp
  src/chat/telegram_call.cpp
  src/chat/telegram_markup.cpp
  src/chat/telegram_types.cpp)
target_include_directories(qa_mock_chat PRIVATE src)
target_link_libraries(qa_mock_chat PUBLIC qa_mock PRIVATE fmt::fmt)

add_executable(qa-mock src/cli/chat_control.cpp src/cli/control.cpp src/cli/main.cpp src/cli/rules.cpp
  src/cli/serve.cpp src/cli/validate.cpp)
target_include_directories(qa-mock PRIVATE src "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(qa-mock PRIVATE qa_mock_chat qa_mock_files Boost::headers CLI11::CLI11 fmt::fmt)
# Of each template the linker keeps the first copy. These are optimised, and so must come first.
target_sources(qa-mock PRIVATE $<TARGET_OBJECTS:qa_base> $<TARGET_OBJECTS:qa_mock>)
set_source_files_properties(src/cli/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Most of the time to compile a small file goes into the JSON header, so each folder is one unit.
foreach(target qa_mock qa_mock_chat qa_mock_files qa-mock)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP QA_LANES_OWN ON)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^src/")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endforeach()
