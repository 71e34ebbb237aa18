#include <algorithm>

#include <fmt/core.h>

#include "base/schema.h"
#include "base/text.h"
#include "dialect/body.h"
#include "dialect/fields.h"
#include "dialect/routes.h"
#include "files/fingerprint.h"
#include "files/rivals.h"
#include "files/script_reader.h"
#include "files/secrets.h"
#include "qa/mock/cassette.h"
#include "schemas/cassette.schema.h"

namespace qa::mock {
namespace {

Json ReadCassette(const std::filesystem::path& file) {
  Json cassette = ReadJsonFile(file);
  CheckFormatVersion(cassette, file, /*newest=*/2);
  JsonSchema(Json::parse(kCassetteSchema)).check(cassette, file);
  for (const auto& conversation : cassette["conversations"].items()) {
    for (const auto& exchange : conversation.value()["exchanges"].items()) {
      const std::string place =
          fmt::format("/conversations/{}/exchanges/{}", conversation.key(), exchange.key());
      CheckStep(exchange.value()["step"], file, place + "/step");
      if (exchange.value()["fingerprint"] < cassette["fingerprints"].size()) continue;
      throw InputError(
          fmt::format("{}: at {}: there is no such fingerprint", file.string(), place));
    }
  }
  return cassette;
}

// Without the history that a follow-up by id refers to, which the recorder did not have.
Request AsSent(const Request& request) {
  if (request.dialect != Dialect::kOpenAiResponses) return request;
  Request sent = {.dialect = request.dialect, .path = request.path, .headers = request.headers};
  ReadRequest({}, ParseBody(request.body).json, sent);
  return sent;
}

std::string PromptChange(const Json& recorded, const Json& now, const Aliases& aliases) {
  std::size_t at = 0;
  while (at < recorded.size() && at < now.size() && IsRecordOf(recorded[at], now[at], aliases))
    ++at;
  if (at == recorded.size() && at == now.size()) return "";
  const auto shown = [&](const Json& prompts) {
    return at < prompts.size() ? Dump(Excerpt(TextOf(prompts[at]))) : "absent";
  };
  return fmt::format("a further prompt was {} and is {}", shown(recorded), shown(now));
}

// Answers requests from one cassette, on the provider's thread.
class Player {
 public:
  Player(std::filesystem::path file, std::string cure, Aliases aliases, RelayPatterns relayed)
      : file_(std::move(file)),
        cure_(std::move(cure)),
        aliases_(std::move(aliases)),
        relayed_(std::move(relayed)),
        cassette_(ReadCassette(file_)) {}

  const Json& conversations() const { return cassette_["conversations"]; }

  bool opens(const Json& conversation, const Request& request) const {
    return IsRecordOf(conversation["opening"], Opening(AsSent(request)), aliases_);
  }

  // Version 1 does not say which rules its requests broke.
  bool excuses(std::string_view rule) const {
    return is_first_version() || std::ranges::count(ArrayField(cassette_, "waive"), Json(rule)) > 0;
  }

  Step answer(const Json& conversation, const Request& received) {
    const Request request = AsSent(received);
    const Json& exchange =
        is_first_version() ? next_in_order(conversation, request) : best_fit(conversation, request);
    std::string lacking;
    const Json step = Specialise(exchange["step"], request, aliases_, lacking);
    if (!lacking.empty() && !is_first_version()) throw stale("its reply holds " + lacking);
    used_.insert(&exchange);
    return ContentOf(step);
  }

  OffScript stale(const std::string& why) const {
    return {Violation::Kind::kStaleCassette,
            fmt::format("the cassette {} is stale: {}. {}", file_.string(), why, cure_)};
  }

 private:
  bool is_first_version() const { return Field(cassette_, "schema") != 2; }

  std::string changes(const Json& exchange, const Json& fingerprint) const {
    return FingerprintChanges(cassette_["fingerprints"][exchange["fingerprint"].get<std::size_t>()],
                              fingerprint, aliases_);
  }

  OffScript exhausted(const Request& request) const {
    return {
        Violation::Kind::kExhaustedScript,
        fmt::format("the cassette {} has used all its answers to this request, which opens with {}",
                    file_.string(), Dump(Excerpt(Opening(request))))};
  }

  const Json& next_in_order(const Json& conversation, const Request& request) const {
    Json fingerprint = Fingerprint(request);
    fingerprint.erase("tool_choice");  // Version 1 does not have it.
    for (const Json& exchange : conversation["exchanges"]) {
      if (used_.contains(&exchange)) continue;
      if (const std::string why = changes(exchange, fingerprint); !why.empty()) throw stale(why);
      return exchange;
    }
    throw exhausted(request);
  }

  // Those that were recorded for such a request, used or not.
  std::vector<const Json*> rivals_for(const Json& conversation, const Request& request) const {
    const Json prompts = OtherPrompts(request, relayed_);
    const Json fingerprint = Fingerprint(request);
    const int replies = ReplyCount(request);
    std::vector<const Json*> rivals;
    std::string why = fmt::format("it has no answer to a request that holds {} replies", replies);
    bool explained = false;
    for (const Json& exchange : conversation["exchanges"]) {
      if (Field(exchange, "replies") != replies) continue;
      std::string difference = PromptChange(Field(exchange, "prompts"), prompts, aliases_);
      if (difference.empty()) difference = changes(exchange, fingerprint);
      if (difference.empty()) rivals.push_back(&exchange);
      if (!explained) why = difference;
      explained = explained || !used_.contains(&exchange);
    }
    if (rivals.empty()) throw stale(why);
    return rivals;
  }

  const Json& best_fit(const Json& conversation, const Request& request) const {
    struct Rival {
      const Json* exchange;
      Marks marks;
      Likeness likeness;
      std::pair<int, int> lineage() const { return {likeness.system, likeness.replies}; }
    };
    const std::vector<const Json*> exchanges = rivals_for(conversation, request);
    const Marks now = exchanges.size() > 1 ? MarksOf(request, aliases_) : Marks();
    std::vector<Rival> rivals;
    rivals.reserve(exchanges.size());
    for (const Json* exchange : exchanges) {
      const std::vector<std::string> words = SplitList(StringField(*exchange, "marks"), " ");
      const Marks marks(words.begin(), words.end());
      rivals.push_back({exchange, marks, LikenessOf(marks, now)});
    }
    const Rival best = *std::ranges::max_element(rivals, {}, &Rival::lineage);
    std::erase_if(rivals, [&](const Rival& rival) { return rival.lineage() != best.lineage(); });
    if (!std::ranges::all_of(rivals, [&](const Rival& rival) {
          return HaveSameSystemText(rival.marks, best.marks);
        })) {
      throw stale(
          "several agents had these prompts, and the system text is no nearer to one's than to "
          "another's");
    }
    std::erase_if(rivals, [&](const Rival& rival) { return used_.contains(rival.exchange); });
    if (rivals.empty()) throw exhausted(request);
    return *std::ranges::max_element(rivals, {}, [](const Rival& rival) {
              return rival.likeness.results;
            })->exchange;
  }

  const std::filesystem::path file_;
  const std::string cure_;
  const Aliases aliases_;
  const RelayPatterns relayed_;
  const Json cassette_;
  std::set<const Json*> used_;
};

}  // namespace

void Replay(Provider& provider, const std::filesystem::path& file, const std::string& cure,
            const Aliases& aliases, const RelayPatterns& relayed) {
  const auto player = std::make_shared<Player>(file, cure, aliases, relayed);
  // A real model may call a tool wrongly, and the agent's answer to that is part of the record.
  const auto step_of = [&](std::function<Step(const Request&)> answer) {
    return Step({.compute = std::move(answer),
                 .unchecked = true,
                 .excuses = std::bind_front(&Player::excuses, player)});
  };
  int number = 0;
  for (const Json& recorded : player->conversations()) {
    Conversation& conversation =
        provider.conversation(fmt::format("recorded {}", ++number),
                              {"opens with " + Dump(Excerpt(StringField(recorded, "opening"))),
                               std::bind_front(&Player::opens, player, std::cref(recorded))});
    const Step step = step_of(std::bind_front(&Player::answer, player, std::cref(recorded)));
    // One for each exchange, so that those which are left over count as unused.
    conversation.then(std::vector(recorded["exchanges"].size(), step)).then(step.repeated());
  }
  provider.conversation("not recorded").then(step_of([player](const Request& request) -> Step {
                                               throw player->stale(
                                                   "it has no conversation that opens with " +
                                                   Dump(Excerpt(Opening(request))));
                                             }).repeated());
}

}  // namespace qa::mock
