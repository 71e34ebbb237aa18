#include "target/vocabulary.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace qa {
namespace {

using Names = std::vector<std::string>;
using enum Feature;

constexpr auto kImplied = Capability::Origin::kImplied;

Supply AnAction(std::string name, Names values = {}) {
  return {"tools", std::move(name), std::move(values)};
}
Supply AnOption(std::string name, Names values = {}) {
  return {"options", std::move(name), std::move(values)};
}
Supply ACommand(std::string name, Names values = {}) {
  return {"commands", std::move(name), std::move(values)};
}
Supply ATemplate(std::string name, Names values = {}) {
  return {"templates", std::move(name), std::move(values)};
}
Supply ACapture(std::string name) { return {"captures", std::move(name)}; }
Supply AServer(std::string name) { return {"servers", std::move(name)}; }

// clang-format off
std::vector<Capability> BasicCapabilities() {
  return {
      {"shell", "The model can run a shell command.", {}, {AnAction("shell", {"command"})}},
      {"read", "The model can read a file.", {}, {AnAction("read", {"path"})}},
      {"write", "The model can create or replace a file.", {}, {AnAction("write", {"path", "text"})}},
      {"edit", "The model can replace a piece of text in a file.", {}, {AnAction("edit", {"path", "old", "new"})}},
      {"file_tools", "The model can read and write files.", {"read", "write"}, {}, {}, kImplied},
      {"codemode", "The model can call tools from a script that it writes.", {}, {AnAction("script", {"code"})}},
      {"one_shot", "One command takes a prompt, runs the turn and exits.", {}, {ACommand("run")}, {}, kImplied},
      {"resume", "A later run can continue a session. An agent with no command `run` needs no command `resume`.", {},
       {ACommand("resume", {"prompt", "session"})}, {kResume}},
      {"transcripts", "The agent stores each conversation.", {}, {{"transcripts"}}, {kTranscripts}},
      {"openai_chat", "It can speak OpenAI's Chat Completions API."},
      {"openai_responses", "It can speak OpenAI's Responses API."},
      {"anthropic_messages", "It can speak Anthropic's Messages API."},
      {"gemini_generate", "It can speak Gemini's API."}};
}

std::vector<Capability> ChildCapabilities() {
  const Supply delegate = AnAction("delegate", {"task"});
  const Supply start = AnAction("start_child", {"task"});
  const Supply await = AnAction("await_child");
  const Supply message = AnAction("message_child", {"text"});
  return {
      {"delegate", "The model can give a task to a child and get its answer. Add the action `collect` if the answer "
       "takes a second call, and `child_answer` (`text`) if a child ends with a call.", {}, {delegate}},
      {"delegate_batch", "Several children that start in one reply run at the same time.", {"delegate"}, {delegate}},
      {"child_kinds", "The model chooses a kind of child by name.", {"delegate"},
       {delegate, AnAction("delegate_to_kind", {"kind", "task"})}},
      {"in_process_child", "A child runs inside its parent's process.", {"delegate"}, {delegate}},
      {"process_child", "A child runs in a process of its own.", {"delegate"}, {delegate}},
      {"depth_limit", "A setting limits how deeply children nest.", {"delegate"},
       {delegate, AnOption("depth_limit", {"depth"})}},
      {"skill_prompt", "A prompt can invoke a skill by name.", {"skill"}, {ATemplate("skill_prompt", {"name"})}, {}, kImplied},
      {"hook_refusal", "A hook can block a call and give a reason. The template is a shell command that does so.", {"hook"},
       {ATemplate("hook_refusal", {"reason"})}, {}, kImplied},
      {"child_mcp", "A child is offered the tools of its parent's MCP servers.", {"mcp_server", "delegate"}, {}, {}, kImplied},
      {"child_skill", "A setting has children start with the body of a skill.", {"skill", "delegate"},
       {AnOption("child_skill", {"name"}), delegate}},
      {"worktree", "A child works in a copy of the checkout, from which a patch can be had in `~/work.patch`.",
       {"delegate"}, {delegate, AnAction("export_work")}},
      {"worktree_merge", "Such work is merged into the checkout. If it cannot be, the patch can be had.", {"worktree"},
       {delegate, AnAction("export_work")}},
      {"background_child", "The parent goes on working while a child runs.", {"delegate"}, {start, await}},
      {"steer_child", "The parent can send a message to a running child.", {"background_child"},
       {start, await, AnAction("steer_child", {"text"})}},
      {"revive_child", "A message continues a child that has finished.", {"background_child"}, {start, await, message}},
      {"recover_child", "A resumed parent can continue its earlier child.", {"revive_child", "resume"},
       {start, await, message, AnAction("reopen_child")}},
      {"cancel_child", "The parent can end a running child for good.", {"background_child"},
       {start, AnAction("cancel_child")}},
      {"child_limit", "A setting limits the number of open children, and a further one is refused.", {"background_child"},
       {start, AnOption("child_limit", {"count"}), AnAction("close_child")}}};
}

std::vector<Capability> TeamCapabilities() {
  const Supply start = AnAction("start_member", {"name", "task"});
  return {
      {"team", "The lead starts members by name, and gets their answers as mail. Add the action `await_mail` if "
       "waiting takes a call, or `poll_mail` if that call returns at once. Add `form_team` (`members`, each with a "
       "`name` and a `prompt`) if one call must start them all.", {}, {start, ACapture("mail_sender"), ACapture("mail_text")}},
      {"late_member", "The lead can add a member to a team that is at work.", {"team"}, {}, {}, kImplied},
      {"member_mail", "The lead and its members can write to each other.", {"team"},
       {AnAction("mail_member", {"name", "text"}), AnAction("mail_lead", {"text"})}, {}, kImplied},
      {"quiet_mail", "Such mail waits for an idle member, and does not wake it.", {"member_mail"}, {}, {}, kImplied},
      {"member_wake", "Mail can start a turn of an idle member.", {"team"},
       {AnAction("wake_member", {"name", "text"})}, {}, kImplied},
      {"member_interrupt", "The lead can stop one member's turn.", {"team"},
       {AnAction("interrupt_member", {"name"})}, {}, kImplied},
      {"member_roster", "The lead can list its members with their states. Add the capture `interrupted_member` if it "
       "can interrupt one.", {"team"},
       {AnAction("list_members"), ACapture("running_member"), ACapture("finished_member"), ACapture("failed_member")}, {},
       kImplied},
      {"member_limit", "A setting limits the number of running agents. It is given both with the lead (`agents`) and "
       "without (`members`).", {"team"}, {AnOption("member_limit", {"agents", "members"})}, {}, kImplied},
      {"member_shutdown", "The lead asks a member to stop, and the member agrees or refuses.", {"team"},
       {AnAction("ask_to_stop", {"name"}), AnAction("agree_to_stop", {"name"}),
        AnAction("refuse_to_stop", {"name", "reason"}), ACapture("stopped_member")}, {}, kImplied},
      {"team_delete", "The lead can delete its team, which takes force while members are at work.", {"team"},
       {AnAction("delete_team"), AnAction("force_delete_team"), ACapture("team_file")}, {}, kImplied},
      {"board", "The team shares a list of tasks. Add the command `lead_on_terminal` (`prompt`) if it does so only "
       "in a terminal.", {"team"},
       {AnAction("add_task", {"subject"}), AnAction("add_blocked_task", {"subject", "blocker"}),
        AnAction("claim_task", {"number", "name"}), AnAction("start_task", {"number"}),
        AnAction("complete_task", {"number"}), AnAction("list_tasks"), ACapture("task_file"), ACapture("listed_task"),
        ACapture("task_owner"), ACapture("open_task"), ACapture("started_task"), ACapture("completed_task")}},
      {"lasting_team", "A team is still there after a clean exit of its lead.", {"team", "resume"}, {}, {}, kImplied},
      {"lasting_board", "A lead that was killed has its board again when it is resumed.", {"board", "resume"}, {}, {}, kImplied},
      {"ask_lead", "A member or child can ask the lead a question and go on with the answer.", {},
       {start, AnAction("ask_lead", {"text"}), AnAction("answer_member", {"name", "text"})}}};
}

std::vector<Capability> ThreadCapabilities() {
  return {
      {"threads", "A client holds conversations with it over stdio.", {}, {ACommand("serve_stdio")}, {kThreads}},
      {"thread_history", "A client can read a conversation back.", {"threads"}, {}, {kHistory}, kImplied},
      {"thread_resume", "A client can open a stored conversation.", {"threads"}, {}, {kResume}, kImplied},
      {"steer", "A message can join the running turn.", {"threads"}, {}, {kSteer}, kImplied},
      {"follow_up", "A message can wait for the end of the running turn.", {"threads"}, {}, {kFollowUp}, kImplied},
      {"interrupt", "A client can stop the running turn.", {"threads"}, {}, {kInterrupt}, kImplied},
      {"fork", "A conversation can be copied into a new one.", {"threads"}, {}, {kFork}, kImplied},
      {"approval", "It asks before it runs a certain shell command.", {"threads"},
       {AnAction("guarded_shell", {"command"})}},
      {"child_approval", "A child's request for approval goes to the client too.", {"approval", "delegate"}, {}, {},
       kImplied},
      {"thread_mcp_server", "A client can give a new conversation MCP servers.", {"threads", "mcp_server"}, {},
       {kMcpServers}, kImplied},
      {"shared_threads", "Several clients of one host can follow one conversation.", {"threads"}, {}, {kSharedThreads}},
      {"idle_unload", "The host drops an idle conversation from memory within a few seconds.", {"shared_threads"}, {},
       {kSharedThreads}},
      {"websocket", "It serves its protocol over WebSocket on a port.", {"threads"}, {AServer("websocket")}, {kThreads}},
      {"websocket_token", "That server admits only clients with its token.", {"websocket"}, {AServer("websocket")},
       {kThreads}},
      {"unix_socket", "It serves its protocol over WebSocket on a Unix socket.", {"threads"}, {AServer("unix_socket")},
       {kThreads}},
      {"app_server_protocol", "Its raw frames are the JSON-RPC of an app-server, for scenarios that write them.",
       {"threads"}, {ACommand("serve_stdio")}},
      {"agent_client_protocol", "Its raw frames are those of the Agent Client Protocol, for scenarios that write them.",
       {"threads"}, {ACommand("serve_stdio"), {"driver_options", "schema"}}, {}, kImplied},
      {"app_server_schema", "It writes the JSON Schemas of its app-server into a folder.", {"app_server_protocol"},
       {ACommand("write_schemas", {"folder"})}, {}, kImplied},
      {"peers", "Conversations in different processes find each other and send each other messages.", {"threads"},
       {AnAction("list_peers"), AnAction("message_peer", {"peer", "text"}), AnAction("urge_peer", {"peer", "text"}),
        ACapture("peer")}},
      {"rpc_mode_protocol", "Its raw frames are the commands of an RPC mode, for scenarios that write them.",
       {"threads"}, {ACommand("serve_stdio")}}};
}

std::vector<Capability> DaemonCapabilities() {
  const std::vector<Supply> control = {ACommand("daemon_start"), ACommand("daemon_status"), ACommand("daemon_restart"),
                                       ACommand("daemon_stop"), {"daemon", "socket"}, {"daemon", "pid_file"}};
  return {
      {"daemon", "Its command line controls a background daemon, set up to start quickly.", {"threads"}, control,
       {kThreads}},
      {"stock_daemon", "The same daemon with its default settings.", {"daemon"}, control, {kThreads}},
      {"via_daemon", "A run of the command line can take place in the daemon.", {"daemon"}, {AnOption("via_daemon")}, {},
       kImplied},
      {"daemon_recovery", "A restarted daemon continues the turns that it cut off.", {"daemon"}},
      {"handoff", "A newer build takes over from the daemon of an older one.", {"daemon"},
       {ACommand("daemon_take_over"), {"daemon", "older"}}},
      {"queue", "A command queues a message for a conversation, by id or name.", {"daemon"},
       {ACommand("queue", {"thread", "text"})}, {kRename}},
      {"unmanaged_server", "A server that the daemon's commands did not start can own the daemon's socket.", {"daemon"},
       {AServer("unmanaged_server")}}};
}

std::vector<Capability> ResilienceCapabilities() {
  return {
      {"retries", "A setting says how often a failed model request is sent again. It is given both as retries "
       "(`count`) and as `attempts`, which is one more.", {}, {AnOption("retries", {"count", "attempts"})}},
      {"retry_after", "It retries an HTTP 429 once, after the time in `Retry-After`."},
      {"idle_timeout", "A setting limits the wait for a silent provider.", {}, {AnOption("idle_timeout", {"milliseconds"})}},
      {"model_fallback", "A second model can take over from one that refuses.", {"retries"},
       {AnOption("fallback_model", {"model"})}},
      {"rate_limit_fallback", "The second model takes over after an HTTP 429.", {"model_fallback"}, {}, {}, kImplied},
      {"outage_fallback", "The second model takes over after an HTTP 503.", {"model_fallback"}, {}, {}, kImplied},
      {"compaction", "It summarises a conversation whose usage, as the provider reports it, nears the context window. "
       "Add the wording `compaction` if its request for a summary offers tools.", {}, {AnOption("context_window", {"tokens"})}},
      {"overflow_compaction", "It also does so when the provider says that a request is too long.", {"compaction"},
       {AnOption("context_window", {"tokens"})}}};
}

std::vector<Capability> InterfaceCapabilities() {
  return {
      {"terminal", "It has an interface for the terminal.", {}, {ACommand("terminal"), {"terminal", "ready"}}},
      {"attach_terminal", "That interface can join a conversation of a running server.", {"terminal", "shared_threads"},
       {ACommand("attach_terminal", {"port", "socket", "token", "session"})}},
      {"telegram_gateway", "It answers chat messages as a Telegram bot.", {},
       {ACommand("gateway"), AnOption("telegram", {"url", "token", "allowed", "port"})}},
      {"webhook", "An HTTP request with a token starts a run of the gateway.", {"telegram_gateway"},
       {AnOption("webhook", {"token"}), ATemplate("webhook_path"), ATemplate("webhook_body", {"prompt"})}},
      {"schedule", "A command has the gateway start one run after some seconds.", {"telegram_gateway"},
       {ACommand("schedule", {"seconds", "prompt"})}},
      {"audit", "The gateway keeps a record of who started each run.", {"telegram_gateway"},
       {ACommand("audit"), ACapture("audited_sender")}}};
}

std::vector<Capability> MemoryCapabilities() {
  return {
      {"memory", "The model can store a fact and search for it. A related prompt brings the fact back unasked.", {},
       {AnAction("remember", {"text"}), AnAction("recall", {"query"})}},
      {"sidecar", "A second model follows the conversation, and can pass the main model a note. The capture `sidecar` "
       "matches the system text or a message of its requests alone.", {},
       {ACapture("sidecar"), AnAction("sidecar_note", {"text"})}},
      {"resident_sidecar", "That model has one conversation for all turns.", {"sidecar"}, {}, {}, kImplied},
      {"sidecar_fallback", "Another model takes over from a sidecar's that refuses.", {"sidecar"}}};
}

std::vector<Capability> RuntimeCapabilities() {
  return {
      {"language_server", "It starts clangd for a C project. The model can ask for a definition, and is told of the "
       "errors in a file that it writes.", {"write"}, {AnAction("find_definition", {"path", "line", "symbol"})}},
      {"structural_search", "The model can search code by its syntax. In a pattern, `$A` stands for any expression.", {},
       {AnAction("search_structure", {"pattern", "path"})}},
      {"computer", "The model can see the screen of `DISPLAY`. It can click on it only once a setting allows that.", {},
       {AnAction("screenshot"), AnAction("click", {"x", "y"}), AnOption("allow_clicks")}}};
}
// clang-format on

}  // namespace

const std::vector<Capability>& Vocabulary() {
  static const std::vector<Capability> kAll = [] {
    std::vector<Capability> all;
    for (const auto group :
         {BasicCapabilities, PluginCapabilities, ChildCapabilities, TeamCapabilities,
          ThreadCapabilities, DaemonCapabilities, ResilienceCapabilities, InterfaceCapabilities,
          MemoryCapabilities, RuntimeCapabilities}) {
      std::ranges::move(group(), std::back_inserter(all));
    }
    return all;
  }();
  return kAll;
}

const Capability* FindCapability(const std::string& name) {
  const auto found = std::ranges::find(Vocabulary(), name, &Capability::name);
  return found == Vocabulary().end() ? nullptr : &*found;
}

std::vector<std::string> VocabularyNames() {
  std::vector<std::string> names(Vocabulary().size());
  std::ranges::transform(Vocabulary(), names.begin(), &Capability::name);
  return names;
}

void CheckMeaning(const std::string& meaning) {
  const Names known = {"compaction", "limit", "port_in_use", "timeout"};
  if (std::ranges::count(known, meaning) > 0 || Nearest(meaning, known).empty()) return;
  throw InputError("unknown wording " + Dump(meaning) + DidYouMean(meaning, known));
}

std::string Describe(const Supply& supply) {
  return supply.section + (supply.name.empty() ? "" : "/" + supply.name) +
         (supply.values.empty() ? "" : " (" + Listed(supply.values) + ")");
}

std::string Describe(Feature feature) {
  constexpr std::array kVerbs = {"continue a session",
                                 "read transcripts",
                                 "hold conversations",
                                 "read a conversation back",
                                 "steer",
                                 "queue a follow-up",
                                 "interrupt",
                                 "fork",
                                 "answer requests for approval",
                                 "name a conversation",
                                 "share conversations",
                                 "give a conversation MCP servers"};
  return kVerbs.at(static_cast<std::size_t>(feature));
}

}  // namespace qa
