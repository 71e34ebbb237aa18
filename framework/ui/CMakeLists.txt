qa_add_room(ui
  SOURCES admission.cpp attempt_feed.cpp job.cpp page_server.cpp roster.cpp session.cpp ui.cpp
  PRIVATE qa_mock qa_process qa_report)
# The page is served by the mock's HTTP server.
target_include_directories(qa_ui PRIVATE "${PROJECT_SOURCE_DIR}/mock/src")
_qa_embed_page(ui page/live.html page/live.css page/controls.js page/live.js)
