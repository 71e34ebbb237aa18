#include "agent/transcript_query.h"

#include <sqlite3.h>

#include <gmock/gmock.h>

#include "support/message_of.h"
#include "support/scratch.h"

namespace qa::test {
namespace {

using namespace testing;

class TranscriptQuery : public Test {
 protected:
  StoredTranscripts query(const std::string& sql, const std::string& store = "store") const {
    return QueryTranscripts(folder.path() / store, folder.write("query.sql", sql));
  }

  const Scratch folder;
};

TEST_F(TranscriptQuery, RowsBecomeTranscripts) {
  folder.write("store/a.jsonl", R"({"s": "root", "k": "prompt", "t": "it's \"one\""}
{"s": "root", "k": "call", "i": "1", "t": "{\"x\": 1}"}
{"s": "root", "k": "failure", "i": "1", "t": "no"}
{"s": "child", "k": "session", "t": "root"}
{"s": "root", "k": "reply", "t": "done"}
{"s": "root", "k": "end"}
{"torn)");
  const std::filesystem::path foreign = folder.write("store/b.jsonl", "{\"other\": 1}\n");
  const StoredTranscripts found = query(
      "SELECT entry ->> 's' AS session, entry ->> 'k' AS kind, entry ->> 't' AS text, "
      "entry ->> 'i' AS id, 'tool' AS name, file FROM lines WHERE session NOT NULL ORDER BY "
      "number");

  ASSERT_THAT(found.transcripts, SizeIs(2));
  EXPECT_EQ(found.transcripts[0].parent, "root");
  EXPECT_EQ(Json(found.transcripts[1]), Json::parse(R"({"session": "root", "parent": "",
    "prompts": ["it's \"one\""], "replies": ["done"], "completed_turns": 1, "damaged_lines": ["{\"torn"],
    "tools": [{"id": "1", "name": "tool", "arguments": {"x": 1}, "result": "no", "succeeded": false}]})"));
  EXPECT_THAT(found.unreadable, ElementsAre(foreign));
}

TEST_F(TranscriptQuery, ADatabaseIsReadAndNeverWritten) {
  const std::string read = "SELECT id AS session, 'prompt' AS kind, said AS text FROM talks";
  folder.write("agent.db", "");
  EXPECT_THAT(query(read, "agent.db").transcripts, IsEmpty());
  sqlite3* database = nullptr;
  sqlite3_open((folder.path() / "agent.db").c_str(), &database);
  sqlite3_exec(database, "CREATE TABLE talks(id, said); INSERT INTO talks VALUES('s', 'hi')",
               nullptr, nullptr, nullptr);
  sqlite3_close(database);

  EXPECT_THAT(MessageOf<InputError>([&] { query("DELETE FROM talks", "agent.db"); }),
              HasSubstr("readonly"));
  EXPECT_THAT(query(read, "agent.db").transcripts,
              ElementsAre(Field(&Transcript::prompts, ElementsAre("hi"))));
}

TEST_F(TranscriptQuery, AMistakeNamesTheQuery) {
  folder.write("store/a.jsonl", "{}\n");
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"-- nothing", "no query"},
      {"SELECT * FROM line", "no such table"},
      {"SELECT 's' AS session, 'promt' AS kind", "\"promt\""},
      {"SELECT 's' AS sesion, 'end' AS kind", "has no session"},
      {"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n",
       "too many rows"},
      {"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n",
       "too many steps"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(MessageOf<InputError>([&] { query(mistake.first); }),
                AllOf(HasSubstr("query.sql"), HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace qa::test
