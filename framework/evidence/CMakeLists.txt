qa_add_room(evidence OPTIMISE
  SOURCES outcome.cpp ownership.cpp pruning.cpp result.cpp run.cpp stored_plan.cpp timeline.cpp
  PUBLIC qa_base Threads::Threads)
