#include "agent/transcript_query.h"

#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <memory>

#include <fmt/core.h>

#include "base/files.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostRows = 100'000;

class Database {
 public:
  Database(const char* file, int flags) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(file, &opened, flags, nullptr);
    handle_.reset(opened);
    check(status == SQLITE_OK);
    constexpr int kLockWaitMs = 5000;
    constexpr int kMostSteps = 50'000'000;
    sqlite3_busy_timeout(opened, kLockWaitMs);
    sqlite3_progress_handler(
        opened, kMostSteps, [](void*) { return 1; }, nullptr);
  }

  // Each row is an object of the columns that are not NULL, as text.
  std::vector<Json> run(const std::string& sql, const std::vector<std::string>& values = {}) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, nullptr) == SQLITE_OK);
    if (prepared == nullptr) throw InputError("it holds no query");
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
    int place = 0;
    for (const std::string& value : values)
      sqlite3_bind_text(prepared, ++place, value.c_str(), -1, nullptr);
    std::vector<Json> rows;
    int status = SQLITE_OK;
    while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
      if (rows.size() == kMostRows) throw InputError("the query gives too many rows");
      Json& row = rows.emplace_back(Json::object());
      for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
        if (const unsigned char* text = sqlite3_column_text(prepared, column))
          row[sqlite3_column_name(prepared, column)] =
              std::string(text, text + sqlite3_column_bytes(prepared, column));
      }
    }
    if (status == SQLITE_INTERRUPT) throw InputError("the query takes too many steps");
    check(status == SQLITE_DONE);
    return rows;
  }

 private:
  void check(bool well) const {
    if (!well) throw InputError(sqlite3_errmsg(handle_.get()));
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

struct Draft {
  Transcript transcript;
  std::vector<ToolUse> calls;
  std::vector<ToolOutcome> outcomes;

  void add(const Json& row) {
    const std::string kind = TextAt(row, "/kind");
    const std::string text = TextAt(row, "/text");
    transcript.entries.push_back(row);
    if (kind == "session") {
      transcript.parent = text;
    } else if (kind == "prompt") {
      transcript.prompts.push_back(text);
    } else if (kind == "reply") {
      transcript.replies.push_back(text);
    } else if (kind == "call") {
      const std::vector<Json> arguments = JsonLines(text);
      calls.push_back({TextAt(row, "/id"), TextAt(row, "/name"),
                       arguments.size() == 1 ? arguments.front() : Json(text)});
    } else if (kind == "success" || kind == "failure") {
      outcomes.push_back({TextAt(row, "/id"), text, kind == "success"});
    } else if (kind == "end") {
      ++transcript.completed_turns;
    } else {
      throw InputError(fmt::format(
          "a row has the kind {}, not session, prompt, reply, call, success, failure or end",
          Dump(kind)));
    }
  }
};

std::vector<Transcript> FromRows(const std::vector<Json>& rows, const fs::path& store) {
  std::map<std::string, Draft> drafts;
  for (const Json& row : rows) {
    const std::string session = TextAt(row, "/session");
    if (session.empty()) throw InputError("a row has no session: " + Excerpt(Dump(row)));
    Draft& draft = drafts[session];
    draft.transcript.session = session;
    draft.transcript.file = row.value("file", store.string());
    draft.add(row);
  }
  std::vector<Transcript> transcripts;
  for (auto& [session, draft] : drafts) {
    draft.transcript.tools = MatchToolActivity(std::move(draft.calls), draft.outcomes);
    transcripts.push_back(std::move(draft.transcript));
  }
  return transcripts;
}

StoredTranscripts QueryLines(const fs::path& store, const std::string& query) {
  const StoredTranscripts as_lines = ReadJsonLinesStore(store, [](Transcript& file) {
    file.session = file.file;
    return true;
  });
  const std::vector<Transcript>& files = as_lines.transcripts;
  Database database(":memory:", SQLITE_OPEN_READWRITE);
  database.run("CREATE TABLE lines(file TEXT, number INTEGER, entry TEXT)");
  for (const Transcript& file : files) {
    int number = 0;
    for (const Json& entry : file.entries) {
      database.run("INSERT INTO lines VALUES(?, ?, ?)",
                   {file.file, std::to_string(++number), Dump(entry)});
    }
  }
  StoredTranscripts found{.transcripts = FromRows(database.run(query), store),
                          .unfinished = as_lines.unfinished};
  for (const Transcript& file : files) {
    bool read = false;
    for (Transcript& transcript : found.transcripts) {
      const auto from_here = [&](const Json& row) { return At(row, "/file") == file.session; };
      if (std::ranges::none_of(transcript.entries, from_here)) continue;
      std::ranges::copy(file.damaged_lines, std::back_inserter(transcript.damaged_lines));
      read = true;
    }
    if (!read) found.unreadable.push_back(file.file);
  }
  return found;
}

StoredTranscripts QueryDatabase(const fs::path& store, const std::string& query) {
  Database database(store.c_str(), SQLITE_OPEN_READONLY);
  // The agent may not have made its tables yet.
  if (database.run("SELECT 1 FROM sqlite_schema").empty()) return {};
  return {FromRows(database.run(query), store)};
}

}  // namespace

StoredTranscripts QueryTranscripts(const fs::path& store, const fs::path& query_file) {
  const std::string query = ReadTextFile(query_file, std::size_t{1} << 20);
  try {
    return fs::is_directory(store) ? QueryLines(store, query) : QueryDatabase(store, query);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} on {}: {}", query_file.string(), store.string(), error.what()));
  }
}

}  // namespace qa
