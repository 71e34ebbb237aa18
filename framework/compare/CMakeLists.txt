qa_add_room(compare SOURCES align.cpp line_diff.cpp normaliser.cpp snapshot_text.cpp PUBLIC qa_evidence)
