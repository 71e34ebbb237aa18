#include "report/reports.h"

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "base/files.h"
#include "base/random.h"
#include "base/settings.h"
#include "qa/timeline.h"
#include "report/attempt_detail.h"
#include "report/page_data.h"
#include "report/stored_run.h"
#include "report/summary.h"
#include "report/text.h"

namespace qa::report {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ReportsTest : public testing::Test, public test::StoredRun {
 protected:
  std::string render(std::string (*report)(const MergedRun&, const Verdict&)) const {
    const MergedRun run = merge();
    return report(run, Judge(run));
  }

  std::string page(PageBudget budget = {}) const {
    const MergedRun run = merge();
    return HtmlReport(run, Judge(run), budget);
  }

  std::string page_data(PageBudget budget = {}) const {
    return Dump(test::PageData(page(budget)), 1) + "\n";
  }

  void add_one_of_each() const {
    const fs::path failure = add("Task.Answer/pi", "FAIL", Json::parse(R"({
      "reason": "the answer was lost", "location": "lanes/task/spawn.cpp:12",
      "witnesses": [{"name": "the parent saw it", "observed": ["a < b"], "expected": "is 42"}]})"));
    write(failure / "timeline.jsonl", R"({"t_ms":4,"row":"process:agent","kind":"spawn"})");
    write(failure / "output/agent.err", "oops\n");
    add("Task.Answer/codex", "PASS", {{"isolation", {{"tier", "reaper"}}}});
    add("Task.Retry/fast/codex", "UNTESTED");
    add("Task.Retry/fast/codex", "PASS", {{"attempt", 2}});
    add("Team.Mail/codex", "FAIL", {{"lane", "team"}, {"known", true}, {"known_reason", "lost"}});
    add("Team.Mail/pi", "SKIPPED", {{"lane", "team"}});
    add("Team.Idle", "UNTESTED", Json::parse(R"({"lane": "team", "sections": {
      "hosts": {"title": "Hosts", "kind": "table", "columns": ["Host", "Turns"],
                "rows": [["a|b", 3], ["c", null]]},
      "later": {"title": "Hologram", "kind": "hologram", "columns": ["x"], "rows": []}}})"));
  }

  // With QA_UPDATE_BASELINES=1, writes the baseline instead.
  void expect_baseline(const std::string& name, std::string text) const {
    const std::string root = fs::canonical(path());
    for (std::size_t at = 0; (at = text.find(root, at)) != std::string::npos;) {
      text.replace(at, root.size(), "/evidence");
    }
    const fs::path file = test::SourceDir() / "tests/report/baselines" / name;
    if (SwitchIsOn("QA_UPDATE_BASELINES")) ReplaceFile(file, text);
    EXPECT_EQ(text, ReadFile(file)) << name;
  }
};

TEST_F(ReportsTest, EachMatchesItsBaseline) {
  add_one_of_each();
  expect_baseline("verdict.txt", render(VerdictText));
  expect_baseline("page-data.json", page_data());
  const MergedRun run = merge();
  WriteReports(run, Judge(run), path() / "out");
  for (const char* name : {"report.md", "junit.xml", "verdict.json"}) {
    expect_baseline(name, read(fs::path("out") / name));
  }
}

TEST(Printable, SpellsOutWhatWouldNotShow) {
  EXPECT_EQ(Printable("é✓😀\t\n"), "é✓😀\t\n");
  EXPECT_EQ(Printable("\0\x1b\r\x7f\u009b\uFFFF"s), "\\x00\\x1b\\x0d\\x7f\\u009b\\uffff");
  EXPECT_EQ(Printable("a\xFF-\xE2\x9C"), "a\uFFFD-\uFFFD");
  EXPECT_EQ(OneLine(" a\r\n\tb "), "a b");
}

TEST_F(ReportsTest, MarkupAndControlCharactersStayText) {
  const std::string text = "</script>]]><b a=\"&\">\n```\n[x](http://h)\0\x1b\uFFFF"s;
  const std::string shard = "folder \xFF";
  add("A.<b>*/pi", "FAIL", {{"reason", text}, {"lane", text}, {"rerun", text}}, shard);
  add("A.C/pi", "SKIPPED", {{"reason", text}}, shard);

  const std::string xml = render(JunitReport);
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_string(xml.c_str()));
  EXPECT_THAT(junit.select_node("//failure").node().text().get(),
              AllOf(HasSubstr(Printable(text)), HasSubstr("folder \uFFFD")));
  const std::string markdown = render(MarkdownReport);
  EXPECT_THAT(markdown, AllOf(HasSubstr("### A.&lt;b&gt;\\*/pi\n\n````text\n</script>"),
                              HasSubstr("a=\"&amp;\"&gt; \\`\\`\\` \\[x\\](http:\\//h)\\\\x00")));
  for (const std::string& report : {xml, markdown, render(VerdictText)}) {
    EXPECT_EQ(report, Printable(report));
  }
  EXPECT_THAT(page(), AllOf(HasSubstr("\\u003c/script>]]>"), Not(HasSubstr("<b a="))));
  EXPECT_THAT(page_data(), HasSubstr("</script>]]>"));
}

TEST_F(ReportsTest, MarkdownFitsAJobSummary) {
  std::vector<Record> records;
  const Json table = Json::parse(R"({"kind": "table", "columns": ["a"], "rows": [["b"]]})");
  records.reserve(1500);
  for (int number = 0; number < 1500; ++number) {
    records.push_back({{.name = std::to_string(number) + std::string(250, '*'),
                        .outcome = number % 2 == 0 ? Outcome::kFail : Outcome::kSkipped,
                        .reason = std::string(900, '<'),
                        .sections = {{"table", table}}},
                       "/evidence"});
  }
  const MergedRun run = Merge(records);
  const std::string markdown = MarkdownReport(run, Judge(run));
  EXPECT_LE(markdown.size(), kLargestMarkdown);
  for (const char* next : {"Caveats", "Scenarios", "Tables"}) {
    EXPECT_NE(markdown.find("more did not fit; see report.html.\n\n## "s + next),
              std::string::npos);
  }
}

TEST_F(ReportsTest, ThePageSpendsItsBudgetOnFailuresFirst) {
  write(add("A.First/pi", "PASS") / "output/agent.out", "of the pass" + std::string(900, '.'));
  write(add("A.Last/pi", "FAIL") / "output/agent.out", "of the failure" + std::string(900, '.'));
  EXPECT_THAT(page_data(), AllOf(HasSubstr("of the pass"), Not(HasSubstr("this page holds"))));
  for (const PageBudget& budget : {PageBudget{.trace_bytes = 900}, PageBudget{.read_bytes = 900}}) {
    EXPECT_THAT(page_data(budget),
                AllOf(HasSubstr("of the failure"), Not(HasSubstr("of the pass")),
                      HasSubstr("those of 1 attempt are only in the evidence folders")));
  }
  const Json scenarios = test::PageData(page({.record_bytes = 100}))["grid"]["scenarios"];
  EXPECT_FALSE(scenarios[0]["attempts"][0].contains("record"));
  EXPECT_EQ(scenarios[1]["attempts"][0]["record"]["name"], "A.Last/pi");
}

TEST_F(ReportsTest, ThePageStoresWhatAttemptsShareOnce) {
  const std::string shared = RandomHex(60000);
  write(add("A.First/pi", "PASS") / "output/agent.out", shared);
  const std::size_t one = page().size();
  for (const char* name : {"A.B/pi", "A.C/pi", "A.D/pi"})
    write(add(name, "PASS") / "output/other.out", shared);
  EXPECT_LT(page().size(), one + 5000);
  const Json data = test::PageData(page());
  for (const Json& scenario : data["grid"]["scenarios"])
    EXPECT_EQ(scenario["attempts"][0]["trace"]["files"][0]["text"], shared);
}

TEST_F(ReportsTest, ARequestAfterTheCutStillHasWhatItRepeats) {
  const std::string system(100000, 's');
  const Json messages = {{{"role", "system"}, {"content", system}},
                         {{"role", "user"}, {"content", "hi"}}};
  {
    Timeline timeline(path());
    for (int number = 0; number < 3000; ++number) {
      timeline.record({"scenario", "wait", "filler"});
      if (number != 1500 && number != 2999) continue;
      timeline.record(
          {"model:main",
           "request",
           "",
           {{"path", "/v1/chat/completions"}, {"body", {{"model", "m"}, {"messages", messages}}}}});
    }
  }
  const Json last = ReadTrace(fs::canonical(path())).content["events"].back();
  EXPECT_EQ(last["detail"]["body"]["messages"], messages);
  EXPECT_EQ(last["reading"]["system"], system);
  EXPECT_EQ(last["reading"]["messages"][0]["text"], "hi");
}

TEST_F(ReportsTest, ALineThatCannotBeRestoredIsShownAsDamaged) {
  write(
      "timeline.jsonl",
      R"({"t_ms": 1, "row": "model:a", "detail": {"body": {"tools": null}}, "again": {"/body/tools": 1}})"
      "\n"
      R"({"t_ms": 2, "row": "model:a", "schema": 3})");
  const Json events = ReadTrace(fs::canonical(path())).content["events"];
  EXPECT_THAT(events[0]["summary"].get<std::string>(),
              HasSubstr("no earlier line holds its part /body/tools"));
  EXPECT_THAT(events[1]["summary"].get<std::string>(), HasSubstr("schema 3 is newer"));
}

TEST_F(ReportsTest, ALongTraceKeepsItsStartAndItsEnd) {
  for (const std::size_t padding : {0, 2000}) {
    std::string lines;
    for (int time = 0; time < 3000; ++time) {
      lines += R"({"row": "scenario", "t_ms": )" + std::to_string(time) + "}" +
               std::string(padding, ' ') + "\r\n";
    }
    write("timeline.jsonl", lines);
    write("output/agent.out", "first" + lines + "last");
    const Json trace = ReadTrace(fs::canonical(path())).content;
    const Json& events = trace["events"];
    ASSERT_EQ(events.size(), 2001);
    EXPECT_EQ(events[0]["t_ms"], 0);
    EXPECT_EQ(events[1000]["kind"], "cut");
    EXPECT_EQ(events[2000]["t_ms"], 2999);
    EXPECT_THAT(trace["files"][0]["text"].get<std::string>(),
                AllOf(testing::StartsWith("first"), HasSubstr("bytes are left out here"),
                      testing::EndsWith("last"), testing::SizeIs(testing::Lt(66000))));
  }
}

TEST_F(ReportsTest, ThePageTakesNothingFromOutsideTheAttemptsFolder) {
  const fs::path outside = write("private.svg", "private words");
  const auto picture = [](const std::string& file) {
    return Json{{"kind", "picture"}, {"file", file}};
  };
  const fs::path folder = add("A.B/pi", "FAIL",
                              {{"sections",
                                {{"absolute", picture(outside)},
                                 {"above", picture("../../../private.svg")},
                                 {"inside", picture("own.svg")}}}});
  write(folder / "own.svg", "own words");
  fs::create_directory(folder / "output");
  fs::create_symlink(outside, folder / "output/agent.out");
  EXPECT_THAT(page_data(), AllOf(HasSubstr("own words"), Not(HasSubstr("private words"))));
}

}  // namespace
}  // namespace qa::report
