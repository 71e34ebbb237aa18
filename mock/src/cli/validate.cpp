#include <fstream>

#include <fmt/core.h>

#include "base/repeats.h"
#include "cli/commands.h"
#include "dialect/fields.h"
#include "dialect/routes.h"
#include "files/script_reader.h"
#include "provider/checks.h"
#include "qa/mock/internal/debugging.h"

namespace qa::mock {
namespace {

void AddRequest(const Json& entry, std::vector<Request>& requests) {
  const Json& detail = Field(entry, "detail");
  if (Field(entry, "kind") != "request" || !detail.contains("body")) return;
  requests.push_back(internal::StoredRequest(detail));
}

// Each line is an entry, as in --journal and a scenario's timeline, or an answer of /_qa/journal.
std::vector<Request> RequestsIn(const std::string& file) {
  std::ifstream lines(file);
  if (!lines) throw InputError(fmt::format("{}: {}", file, std::generic_category().message(errno)));
  std::vector<Request> requests;
  RepeatRestorer repeats;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string place = fmt::format("{}:{}", file, ++number);
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    Json value = ParseJson(line, place);
    try {
      repeats.restore(value);
      AddRequest(value, requests);
      for (const Json& entry : ArrayField(value, "entries")) AddRequest(entry, requests);
    } catch (const InputError& error) {
      throw InputError(place + ": " + error.what());
    }
  }
  if (requests.empty()) throw InputError(file + ": it holds no request to check against");
  return requests;
}

// Nothing, if any of the requests would take the step's calls.
std::vector<Violation> CallFaults(const Json& step, const std::vector<Request>& requests) {
  std::vector<Violation> faults;
  if (step.value("unchecked", false)) return faults;
  for (const Request& request : requests) {
    Step::Data content = ContentOf(step).data();
    for (ToolCall& call : content.reply.calls) SpellFor(request.dialect, call);
    faults = CheckReply(content, request).violations;
    if (faults.empty()) break;
  }
  return faults;
}

std::vector<std::string> Misfits(const Json& script, std::vector<Request> requests) {
  std::vector<std::string> misfits;
  for (const Json& conversation : script["conversations"]) {
    const std::string name = "conversation " + Dump(conversation["name"]);
    const Matcher matches = MatcherFrom(conversation["match"]);
    // As when serving, a request goes to the first conversation that matches it.
    std::vector<Request> own;
    std::ranges::copy_if(requests, std::back_inserter(own), matches);
    std::erase_if(requests, matches);
    if (own.empty()) misfits.push_back(name + " gets no request of the journal");
    int number = 0;
    for (const Json& step : conversation["steps"]) {
      ++number;
      for (const Violation& fault : CallFaults(step, own)) {
        misfits.push_back(fmt::format("{}, step {}: {}", name, number, fault.message));
      }
    }
  }
  return misfits;
}

}  // namespace

int ValidateScript(const std::string& script, const std::string& journal) {
  const Json read = ReadScript(script);
  const std::vector<std::string> misfits =
      journal.empty() ? std::vector<std::string>() : Misfits(read, RequestsIn(journal));
  for (const std::string& misfit : misfits) fmt::print("{}: {}\n", script, misfit);
  if (misfits.empty()) fmt::print("{}: valid\n", script);
  return misfits.empty() ? kClean : kViolated;
}

}  // namespace qa::mock
