// A libFuzzer target for each parser of ours; FUZZ_TARGET chooses one. A parser may refuse its
// input with an InputError, and do nothing worse.
#include <cstdint>
#include <cstdlib>

#include "agent/one_shot.h"
#include "base/placeholders.h"
#include "base/validator.h"
#include "chat/telegram_call.h"
#include "chat/telegram_markup.h"
#include "dialect/body.h"
#include "dialect/routes.h"
#include "drivers/codex/codex.h"
#include "drivers/drivers.h"
#include "drivers/pi/pi.h"
#include "gates/lock_files.h"
#include "parity/differences.h"
#include "release/matrix.h"
#include "reply/reader.h"
#include "rules/tools.h"
#include "support/scratch.h"
#include "wire/line_splitter.h"
#include "yaml/scenario_file.h"

namespace qa {
namespace {

constexpr std::array kPaths = {"/v1/chat/completions", "/v1/responses", "/v1/messages",
                               "/v1beta/models/m:streamGenerateContent?alt=sse"};

void Requests(const std::string& text) {
  mock::Body body = mock::ParseBody(text);
  const char* path = kPaths.at(text.size() % kPaths.size());
  const mock::Route route = mock::RouteOf(path, {});
  mock::Request request = {.dialect = route.dialect, .path = path};
  const mock::StoredResponses stored;
  const mock::StoredResponses::Link link = stored.resolve(body.json);
  mock::ReadRequest(route, body.json, request);
  mock::Breaches found([](const mock::Rule&) { return true; }, 3);
  mock::CheckRules({body, request, &stored, link}, found);
}

// A list of a schema and arguments.
void Schemas(const std::string& text) {
  const Json both = mock::ParseBody(text).json;
  if (!both.is_array() || both.empty()) return;
  Validate(both.front(), both.back(), 300'000);
  mock::CheckToolList({{{"name", "tool"}, {"strict", true}, {"parameters", both.front()}}});
}

void Markup(const std::string& text) {
  try {
    mock::telegram::WithoutMarkup(text,
                                  std::array{"HTML", "Markdown", "MarkdownV2"}.at(text.size() % 3));
  } catch (const mock::telegram::Error&) {
    return;
  }
}

void Replies(const std::string& text) {
  for (const char* path : kPaths) {
    for (const bool stream : {true, false}) {
      mock::ReadReply({.dialect = mock::RouteOf(path, {}).dialect, .path = path, .stream = stream},
                      text);
    }
  }
}

void Transcripts(const std::string& text) {
  for (const auto read : {codex::ReadRollout, pi::ReadSessionFile}) {
    Transcript transcript = {.entries = JsonLines(text)};
    read(transcript);
  }
  for (const char* name : {"codex", "command", "pi"}) {
    for (const Link::Kind kind : {Link::Kind::kOneShot, Link::Kind::kConversation}) {
      const auto log = std::make_shared<EventLog>(DriverNamed(name).open({kind}));
      OneShotReader reader(log);
      reader.feed(text);
      reader.end({}, "");
      log->report();
    }
  }
}

void LockFiles(const std::string& text) {
  constexpr std::array kNames = {"package.json", "package-lock.json", "bun.lock", "yarn.lock",
                                 "pnpm-lock.yaml"};
  gates::ReadPackages(kNames.at(text.size() % kNames.size()), text);
}

void Frames(const std::string& text) {
  Recording sides[2];
  int count = 0;
  for (const Json& frame : JsonLines(text))
    sides[count++ % 2].frames[TextAt(frame, "/type")].push_back({TextAt(frame, "/method"), frame});
  Differences(sides[0], sides[1]);
  if (!Differences(sides[0], sides[0]).empty()) std::abort();
}

const std::map<std::string, void (*)(const std::string&)> kTargets = {
    {"requests", Requests},
    {"replies", Replies},
    {"schemas", Schemas},
    {"markup", Markup},
    {"transcripts", Transcripts},
    {"lock_files", LockFiles},
    {"frames", Frames},
    {"lines", [](const std::string& text) { LineSplitter(64).feed(text); }},
    {"placeholders",
     [](const std::string& text) {
       Expand({text, {{text, 1}}}, {{"a", "${a}"}, {"b", {1, 2}}});
     }},
    {"scenarios", [](const std::string& text) { yaml::ParseScenarios(text, "a.qa.yaml"); }},
    {"forms",
     [](const std::string& text) { mock::telegram::ParametersOf({.target = "/?" + text}); }},
    {"matrices", [](const std::string& text) {
       static const test::Scratch kScratch;
       ReadMatrix(kScratch.write("matrix.md", text));
     }}};

}  // namespace
}  // namespace qa

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto kTarget = qa::kTargets.at(std::getenv("FUZZ_TARGET"));
  try {
    kTarget({data, data + size});
  } catch (const qa::InputError&) {
    return 0;
  }
  return 0;
}
