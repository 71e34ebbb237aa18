#include <sys/resource.h>

#include <csignal>
#include <optional>

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/control.h"
#include "qa/mock/cassette.h"
#include "qa/mock/script_file.h"

namespace qa::mock {
namespace {

// Each held stream is a descriptor, and the usual soft limit is 1024.
void AllowAllDescriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

int ExitCodeOf(const Provider& provider) {
  std::vector<Violation> found = provider.violations();
  // After a stale cassette, whatever else went wrong says nothing about the client.
  const bool inconclusive = std::ranges::count(found, Blame::kOutside, &Violation::blame) > 0;
  if (!inconclusive) std::ranges::move(provider.unused_steps(), std::back_inserter(found));
  const Redactor redactor;
  for (const Violation& one : found)
    fmt::print(stderr, "qa-mock: {}\n", redactor.text(one.message));
  return inconclusive ? kInconclusive : found.empty() ? kClean : kViolated;
}

// Returns what the first line of output gains.
std::string OpenChat(Control& control, const Listening& listening) {
  const TelegramOptions options{.port = listening.telegram_port};
  return fmt::format(R"(, "telegram_url": "{}", "telegram_token": "{}")",
                     control.open_chat(options), options.token);
}

int ServeUntilSignalled(const Listening& listening, const std::function<void(Provider&)>& script,
                        const std::string& upstream_url = "") {
  // Before the provider's thread starts, so that only sigwait() gets them.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&endings, number);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  AllowAllDescriptors();

  auto control = std::make_unique<Control>(listening.journal);
  control->redactor().add_variable("URL", upstream_url);
  std::string chat_members;
  Provider provider({.address = listening.address,
                     .port = listening.port,
                     .on_journal = std::bind_front(&Control::add, control.get()),
                     .history_bytes = 0,
                     .prepare = [&](Provider& ready) {
                       script(ready);
                       control->attach(ready);
                       if (listening.chat) chat_members = OpenChat(*control, listening);
                     }});
  fmt::print("{{\"url\": \"{}\"{}}}\n", provider.url(), chat_members);
  std::fflush(stdout);
  int number = 0;
  sigwait(&endings, &number);
  provider.stop();
  const bool journal_is_whole = control->journal_file_is_whole();
  control.reset();  // It holds connections of the provider.
  const int exit_code = ExitCodeOf(provider);
  if (!journal_is_whole) throw InputError("could not write all of " + listening.journal);
  return exit_code;
}

}  // namespace

int ServeScript(const std::string& script, const Listening& listening) {
  return ServeUntilSignalled(listening, [&](Provider& provider) { LoadScript(provider, script); });
}

int ServeCassette(const std::string& cassette, const Listening& listening) {
  return ServeUntilSignalled(listening, [&](Provider& provider) {
    Replay(provider, cassette,
           "Record it again with: qa-mock record --cassette FILE --upstream URL");
  });
}

int RecordCassette(const std::string& cassette, const std::string& upstream_url,
                   const Listening& listening) {
  Upstream upstream = Upstream::FromEnvironment();
  if (!upstream_url.empty()) upstream.url = upstream_url;
  if (upstream.url.empty()) throw InputError("name the provider with --upstream or QA_LIVE_URL");
  Recorder::CheckReplaceable(cassette);
  std::unique_ptr<Recorder> recorder;
  const int exit_code = ServeUntilSignalled(
      listening,
      [&](Provider& provider) { recorder = std::make_unique<Recorder>(provider, upstream); },
      upstream.url);
  if (exit_code == kClean && recorder->exchanges() > 0) {
    recorder->save(cassette);
    return kClean;
  }
  fmt::print(stderr, "qa-mock: {}, so {} was not written\n",
             exit_code == kClean ? "no request came" : "the recording is not whole", cassette);
  return exit_code == kClean ? kInconclusive : exit_code;
}

}  // namespace qa::mock
