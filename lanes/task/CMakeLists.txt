qa_add_lane(task
  SOURCES actions.cpp background.cpp dialects.cpp foreground.cpp hooks.cpp limits.cpp
    merging.cpp restart.cpp skills.cpp workspace.cpp
  KNOWN_DEFECTS known-defects.json)
