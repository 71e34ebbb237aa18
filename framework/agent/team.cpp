#include "qa/team.h"

#include <algorithm>

#include "agent/team_state.h"
#include "base/absence.h"
#include "base/mutants.h"
#include "base/pattern.h"

namespace qa {
namespace {

// How a model ends its turn while it waits. Some agents pass that on as mail.
constexpr const char* kWaiting = "waiting";
// Polling lasts a minute at most.
constexpr std::chrono::milliseconds kPollInterval(200);
constexpr int kMostPolls = 300;

std::vector<std::string> CapturedInText(const Target& target, const std::string& capture,
                                        const std::string& text) {
  return target.captured(capture, {.messages = {{.text = text}}});
}

// Each piece of mail, however often it repeats another.
std::vector<std::string> LettersIn(const Target& target, const mock::Message& message) {
  const Section<std::string>& captures = target.spec().captures;
  if (!captures.contains("mail"))
    return message.sender.empty() ? std::vector<std::string>() : std::vector{message.text};
  if (message.role == mock::Role::kAssistant) return {};
  std::string text = message.text;
  for (const std::string& aside : message.asides) text += "\n" + aside;
  const std::vector<Match> matches = Pattern(captures.at("mail")).find_all(text);
  std::vector<std::string> letters(matches.size());
  std::ranges::transform(matches, letters.begin(), &Match::value);
  return letters;
}

std::vector<Mail> MailIn(const Target& target, const mock::Request& request) {
  std::vector<Mail> mail;
  for (const mock::Message& message : request.messages) {
    for (const std::string& letter : LettersIn(target, message)) {
      const auto sender =
          CapturedInText(target, "mail_sender", message.sender.empty() ? letter : message.sender);
      const auto text = CapturedInText(target, "mail_text", letter);
      mail.push_back(
          {sender.empty() ? Team::kLead : sender.front(), text.empty() ? letter : text.front()});
    }
  }
  std::erase_if(mail, [](const Mail& piece) { return piece.text == kWaiting; });
  return mail;
}

std::vector<Mail> WithoutTask(std::vector<Mail> mail, const std::string& task) {
  if (!mail.empty() && mail.front() == Mail{Team::kLead, task}) mail.erase(mail.begin());
  return mail;
}

std::map<std::string, std::string> StatesIn(const Target& target, const std::string& listing) {
  std::map<std::string, std::string> states;
  for (const std::string state : {"running", "finished", "interrupted", "failed", "stopped"}) {
    if (!target.spec().captures.contains(state + "_member")) continue;
    for (const std::string& name : CapturedInText(target, state + "_member", listing))
      states[name] = state;
  }
  states.erase(Team::kLead);
  return states;
}

}  // namespace

void to_json(Json& json, const Mail& mail) {
  json = {{"sender", mail.sender}, {"text", mail.text}};
}

void PrintTo(const Mail& mail, std::ostream* out) { *out << Dump(mail); }

mock::Step Team::start(const std::string& name, const std::string& task) const {
  return target_.call("start_member", {{"name", name}, {"task", task}});
}

Steps Team::start_all(const std::vector<Member>& members) const {
  Steps starts;
  Json listed = Json::array();
  const bool at_once = target_.spec().actions.contains("form_team");
  for (const auto& [name, task] : members) {
    listed.push_back({{"name", name}, {"prompt", task}});
    if (!at_once) starts.push_back(start(name, task));
  }
  return at_once ? Steps{target_.call("form_team", {{"members", listed}})} : starts;
}

mock::Step Team::send(const std::string& name, const std::string& text) const {
  return target_.call(name == kLead ? "mail_lead" : "mail_member",
                      {{"name", name}, {"text", text}});
}

mock::Step Team::wake(const std::string& name, const std::string& text) const {
  return target_.call("wake_member", {{"name", name}, {"text", text}});
}

mock::Step Team::interrupt(const std::string& name) const {
  return target_.call("interrupt_member", {{"name", name}});
}

mock::Step Team::list() const { return target_.call("list_members"); }

mock::Step Team::await(const std::string& text) const {
  const Section<ActionSpec>& actions = target_.spec().actions;
  if (actions.contains("poll_mail"))
    return target_.call("poll_mail").delayed(kPollInterval).until(mock::Mentions(text), kMostPolls);
  return (actions.contains("await_mail") ? target_.call("await_mail") : mock::Say(kWaiting))
      .until(mock::Mentions(text));
}

mock::Step Team::await_state(const std::string& name, const std::string& state) const {
  const auto is_listed = [target = target_, name, state](const mock::Request& request) {
    return StatesIn(target, NewestResultOf(target.tool_name("list_members"), request))[name] ==
           state;
  };
  return list()
      .delayed(kPollInterval)
      .until({name + " is listed as " + state, is_listed}, kMostPolls);
}

Steps Team::finish(const std::string& answer) const {
  return {target_.answer(answer), mock::Say(kWaiting).repeated()};
}

mock::Step Team::ask_to_stop(const std::string& name) const {
  return target_.call("ask_to_stop", {{"name", name}});
}

mock::Step Team::agree_to_stop(const std::string& name) const {
  return target_.call("agree_to_stop", {{"name", name}});
}

mock::Step Team::refuse_to_stop(const std::string& name, const std::string& reason) const {
  return target_.call("refuse_to_stop", {{"name", name}, {"reason", reason}});
}

mock::Step Team::disband() const { return target_.call("delete_team"); }
mock::Step Team::disband_by_force() const { return target_.call("force_delete_team"); }

std::vector<std::string> Team::files(const Sandbox& sandbox) const {
  std::vector<std::string> files =
      HomeFiles(sandbox, Pattern(target_.spec().captures.named("team_file")));
  Mistreat("the team's files", files);
  return files;
}

std::vector<Mail> Team::inbox(const mock::Conversation& conversation) const {
  return MailIn(target_, conversation.last_request());
}

std::vector<Mail> Team::inbox(const mock::Conversation& conversation,
                              const std::string& task) const {
  return WithoutTask(inbox(conversation), task);
}

std::vector<Mail> Team::received(const mock::Conversation& conversation,
                                 const std::string& task) const {
  if (conversation.request_count() == 0)
    NoteAbsence("the conversation " + Dump(conversation.name()) + " got no request");
  std::vector<Mail> all;
  for (const mock::Request& request : conversation.requests()) {
    std::vector<Mail> known = all;
    for (const Mail& piece : MailIn(target_, request)) {
      if (const auto found = std::ranges::find(known, piece); found != known.end()) {
        known.erase(found);
      } else {
        all.push_back(piece);
      }
    }
  }
  return WithoutTask(std::move(all), task);
}

std::map<std::string, std::string> Team::roster(const mock::Conversation& conversation) const {
  const std::string listing =
      NewestResultOf(target_.tool_name("list_members"), conversation.last_request());
  if (listing.empty())
    NoteAbsence("the last request of " + conversation.name() + " holds no list of members");
  return StatesIn(target_, listing);
}

}  // namespace qa
