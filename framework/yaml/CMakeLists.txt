qa_add_room(yaml
  SOURCES adopt.cpp discovery.cpp document.cpp node.cpp play.cpp read_scenarios.cpp read_steps.cpp read_witnesses.cpp reading.cpp
    shell_lookup.cpp witnesses.cpp
  PUBLIC qa_live
  PRIVATE ${QA_LANES_YAML_CPP})
qa_embed_schema(qa_yaml scenarios kScenariosSchema)
