// What the model of a lead or of a named member does in a team, as the target's own tool calls, and
// what it was told, in one form for every agent.
//
//   const Team team(target());
//   lead.then(team.start("bob", task)).then(team.await(answer)).then(Say("done"));
//   bob.then(Say(answer));
//   agent().run("lead");
//   QA_WITNESS("bob answered", team.inbox(lead), ElementsAre(Mail{"bob", answer}));
//
// An immutable value. It uses the "tools" and "captures" named below, and quoted capabilities are
// those that a method needs besides "team". Asking for what the target lacks throws InputError.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "qa/sandbox.h"
#include "qa/target.h"

namespace qa {

// One message between agents: a task, a note, or a member's final answer.
struct Mail {
  std::string sender;  // A member's name, or Team::kLead.
  std::string text;

  bool operator==(const Mail&) const = default;
};
void to_json(Json& json, const Mail& mail);
void PrintTo(const Mail& mail, std::ostream* out);

class Team {
 public:
  static constexpr const char* kLead = "lead";

  struct Member {
    std::string name;
    std::string task;
  };

  explicit Team(Target target) : target_(std::move(target)) {}

  // The tool "start_member". The member's first prompt holds `task`, and none of the lead's.
  mock::Step start(const std::string& name, const std::string& task) const;
  // Starts all, one after another or with the one call "form_team". An agent that lacks
  // "late_member" can start members only once.
  Steps start_all(const std::vector<Member>& members) const;
  // "mail_member", or "mail_lead" for kLead. Needs "member_mail". With "quiet_mail" it does not
  // wake an idle member.
  mock::Step send(const std::string& name, const std::string& text) const;
  // "wake_member": mail that starts a turn. Needs "member_wake".
  mock::Step wake(const std::string& name, const std::string& text) const;
  // "interrupt_member". Needs "member_interrupt".
  mock::Step interrupt(const std::string& name) const;
  // "list_members". Read its result with roster(). Needs "member_roster".
  mock::Step list() const;
  // Waits, as often as it takes and perhaps not at all, until the model has been sent `text`. It
  // calls "await_mail", or "poll_mail" at intervals; an agent with neither ends its turn, and is
  // woken by mail.
  mock::Step await(const std::string& text) const;
  // Lists the members at intervals, until that one is in the state. Needs "member_roster".
  mock::Step await_state(const std::string& name, const std::string& state) const;
  // A member's answer. If it is woken after that, it only ends its turn again.
  Steps finish(const std::string& answer) const;

  // The lead asks a member to stop, and that member agrees or not. These need "member_shutdown".
  mock::Step ask_to_stop(const std::string& name) const;
  mock::Step agree_to_stop(const std::string& name) const;
  mock::Step refuse_to_stop(const std::string& name, const std::string& reason) const;
  // "delete_team" and "force_delete_team". These need "team_delete".
  mock::Step disband() const;
  mock::Step disband_by_force() const;
  // The files below the home in which the team is kept, by the capture "team_file".
  std::vector<std::string> files(const Sandbox& sandbox) const;

  // The mail in the conversation's last request, oldest first, in any dialect. The capture "mail"
  // finds each piece in the messages and tool results; without it, each message for which the
  // dialect names a sender is one. "mail_text" and "mail_sender" read a piece, and a sender that
  // does not match is the lead.
  std::vector<Mail> inbox(const mock::Conversation& conversation) const;
  // The same for a member, without its task, which some agents deliver as the first mail.
  std::vector<Mail> inbox(const mock::Conversation& conversation, const std::string& task) const;
  // The same over all its requests, in order of arrival, for an agent that does not keep mail in
  // the conversation. A piece counts as often as one request held it.
  std::vector<Mail> received(const mock::Conversation& conversation,
                             const std::string& task = "") const;
  // Each member's state in the newest listing that the conversation's last request holds:
  // "running", "finished", "interrupted", "failed" or "stopped", by the captures "<state>_member".
  std::map<std::string, std::string> roster(const mock::Conversation& conversation) const;

 private:
  Target target_;
};

}  // namespace qa
