qa_add_room(target OPTIMISE
  SOURCES actions.cpp capabilities.cpp catalog.cpp locate.cpp pins.cpp read_spec.cpp target.cpp target_check.cpp
    plugin_vocabulary.cpp renamed_tool.cpp views.cpp vocabulary.cpp
  PUBLIC qa_mock)
qa_embed_schema(qa_target target kTargetSchema)
# A table, which takes long to optimise and gains nothing.
set_source_files_properties(plugin_vocabulary.cpp vocabulary.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:>:-O0>)
