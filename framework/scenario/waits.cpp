// The waits of ScenarioParts.
#include <fmt/core.h>

#include "attempt/attempt.h"
#include "base/mutants.h"
#include "qa/scenario.h"

namespace qa {
namespace {

void WaitForAgent(Wait wait) {
  wait.hopeless = [] { return Attempt::current().stage().trouble(); };
  ScenarioParts::waiter().until(std::move(wait));
}

}  // namespace

void ScenarioParts::wait_until(const std::string& what, const std::function<bool()>& ready) {
  WaitForAgent({.what = what, .ready = ready, .paths = {sandbox().root()}});
}

void ScenarioParts::wait_for_held(const mock::Gate& gate, int replies) {
  WaitForAgent(
      {.what = fmt::format("{} replies to be held at the gate \"{}\"", replies, gate.name()),
       .ready =
           [&] { return (IsMutant(kRequestsAreCut) ? gate.arrivals() : gate.held()) >= replies; },
       .last_seen =
           [&] {
             return fmt::format("{} held, of {} that arrived", gate.held(), gate.arrivals());
           }});
}

void ScenarioParts::wait_for_requests(const mock::Conversation& conversation, int requests) {
  WaitForAgent(
      {.what = fmt::format("request {} of the conversation \"{}\"", requests, conversation.name()),
       .ready = [&] { return conversation.request_count() >= requests; },
       .last_seen =
           [&] { return fmt::format("{} of its requests", conversation.request_count()); }});
}

std::string ScenarioParts::wait_for_file(const std::filesystem::path& file) {
  std::string content;
  WaitForAgent(
      {.what = "content in " + file.string(),
       .ready = [&] { return !(content = sandbox().read(file)).empty(); },
       .last_seen = [&] { return sandbox().exists(file) ? "an empty file" : "no such file"; },
       .paths = {sandbox().project() / file}});
  return content;
}

}  // namespace qa
