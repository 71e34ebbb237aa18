#include <map>
#include <mutex>

#include <fmt/ranges.h>

#include "base/files.h"
#include "dialect/fields.h"
#include "files/fingerprint.h"
#include "files/rivals.h"
#include "files/script_reader.h"
#include "files/secrets.h"
#include "qa/mock/cassette.h"
#include "rules/breaches.h"

namespace qa::mock {
namespace {

// Appends the element unless the list has it, and returns its place.
std::size_t Intern(Json& list, Json element) {
  for (std::size_t index = 0; index < list.size(); ++index) {
    if (list[index] == element) return index;
  }
  list.push_back(std::move(element));
  return list.size() - 1;
}

// The real provider has judged these, so a replay must not.
std::vector<std::string> RulesBrokenBy(const Request& request) {
  const Body body = ParseBody(request.body);
  const StoredResponses::Link link = {
      .whole = request.previous_response.empty() && Field(body.json, "conversation").is_null(),
      .stores = Field(body.json, "store") != false};
  Breaches found([](const Rule&) { return true; }, 1);
  CheckRules({body, request, nullptr, link}, found);
  std::vector<std::string> names;
  names.reserve(found.all().size());
  for (const Breach& breach : found.all()) names.emplace_back(breach.rule->name);
  return names;
}

}  // namespace

struct Recorder::Tape {
  struct Entry {
    std::size_t conversation = 0;
    Json asked;  // What a request must have in common with this one.
    Marks marks;
    Json step;
  };

  Aliases aliases;
  RelayPatterns relay_patterns;
  Redactor redactor;
  mutable std::mutex mutex;
  Json fingerprints = Json::array();
  Json openings = Json::array();
  std::vector<Entry> entries;
  std::set<std::string> waived;

  Json stored(const Json& value) const { return AsRecorded(value, aliases, redactor); }

  // Throws InputError if a replay would not give the same.
  void add(const Request& request, const Relayed& relayed) {
    if (!relayed.unkept.empty()) throw InputError("it has " + relayed.unkept);
    Json step = relayed.said;
    // The ids of a replay are the mock's own.
    if (step.contains("calls")) {
      for (Json& call : step["calls"]) call.erase("id");
    }
    CheckStep(step, "it", "");
    for (const auto& [name, value] : request.headers) redactor.add_variable(name, value);
    for (const char* key : {"text", "reasoning", "calls", "body"}) {
      if (step.contains(key)) step[key] = Generalise(step[key], request, aliases, redactor);
    }
    const std::scoped_lock lock(mutex);
    entries.push_back({Intern(openings, stored(Opening(request))),
                       {{"fingerprint", Intern(fingerprints, stored(Fingerprint(request)))},
                        {"prompts", stored(OtherPrompts(request, relay_patterns))},
                        {"replies", ReplyCount(request)}},
                       MarksOf(request, aliases, &redactor),
                       std::move(step)});
    for (std::string& rule : RulesBrokenBy(request)) waived.insert(std::move(rule));
  }

  Json cassette() const {
    std::vector<Entry> all = entries;
    std::map<std::pair<std::size_t, std::string>, std::vector<Marks*>> rivals;
    for (Entry& entry : all)
      rivals[{entry.conversation, Dump(entry.asked)}].push_back(&entry.marks);
    for (const auto& [asked, marks] : rivals) KeepDifferences(marks);
    Json conversations = Json::array();
    for (const Json& opening : openings) conversations.push_back({{"opening", opening}});
    for (const Entry& entry : all) {
      Json& exchange = conversations[entry.conversation]["exchanges"].emplace_back(entry.asked);
      exchange["step"] = entry.step;
      if (!entry.marks.empty()) exchange["marks"] = fmt::format("{}", fmt::join(entry.marks, " "));
    }
    return {{"schema", 2},
            {"fingerprints", fingerprints},
            {"waive", waived},
            {"conversations", std::move(conversations)}};
  }
};

Recorder::Recorder(Provider& provider, const Upstream& upstream, Aliases aliases,
                   RelayPatterns relayed, const Redactor* known_secrets)
    : tape_(std::make_shared<Tape>()) {
  tape_->aliases = std::move(aliases);
  tape_->relay_patterns = std::move(relayed);
  tape_->redactor.add_secret(upstream.api_key);
  tape_->redactor.add_variable("URL", upstream.url);
  const auto relay = [forward = Forward(upstream).data().relay, tape = tape_, known_secrets](
                         boost::asio::io_context& io, const std::shared_ptr<const Request>& request,
                         const std::function<void(Relayed)>& done) {
    forward(io, request, [=](Relayed answer) {
      if (known_secrets != nullptr) tape->redactor.add_secrets_of(*known_secrets);
      try {
        if (!answer.said.is_null()) tape->add(*request, answer);
      } catch (const InputError& error) {
        answer.trouble =
            fmt::format("a cassette cannot keep this reply as it came: {}", error.what());
        answer.trouble_kind = Violation::Kind::kUnrecordable;
      }
      done(std::move(answer));
    });
  };
  provider.conversation("recording").then(Step({.relay = relay, .repeated = true}));
}

int Recorder::exchanges() const {
  const std::scoped_lock lock(tape_->mutex);
  return static_cast<int>(tape_->entries.size());
}

void Recorder::CheckReplaceable(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::symlink_status(file, error);
  if (!std::filesystem::exists(status)) return;
  if (std::filesystem::is_regular_file(status)) {
    if (std::filesystem::is_empty(file, error)) return;
    // Not parsed: a cassette that a merge has damaged is to be recorded again.
    const std::string text = ReadFile(file);
    if (text.find("\"fingerprints\"") != text.npos && text.find("\"conversations\"") != text.npos)
      return;
  }
  throw InputError(fmt::format(
      "cannot write {}: it exists and is not a cassette. Remove it, or choose another path",
      file.string()));
}

void Recorder::save(const std::filesystem::path& file) const {
  CheckReplaceable(file);
  const std::scoped_lock lock(tape_->mutex);
  std::error_code ignored;  // The write says what is wrong.
  std::filesystem::create_directories(file.parent_path(), ignored);
  if (TryReplaceFile(file, Dump(tape_->cassette(), 1) + "\n")) return;
  throw InputError(
      fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)));
}

}  // namespace qa::mock
