qa_add_room(parity
  SOURCES allow_list.cpp compare.cpp differences.cpp oracle.cpp
  PUBLIC qa_scenario qa_compare)
qa_embed_schema(qa_parity allow-list kAllowListSchema)
