# A lane whose scenarios end in every possible way. Being opt-in keeps them out of the real run.
qa_add_lane(specimen OPT_IN OWN_MAIN
  SOURCES specimen_containment.cpp specimen_forms.cpp specimen_green.cpp specimen_main.cpp
    specimen_mutation.cpp specimen_outcomes.cpp specimen_strain.cpp
  KNOWN_DEFECTS known-defects.json
  TARGET_PATH targets
  DEFAULT_TARGETS stand-in)
_qa_compile_as_one(lane_specimen)

qa_add_script_tests(containment_test.py false_green_test.py input_test.py listing_test.py mutation_test.py outcome_test.py
  strain_test.py)
