// What the processes of a sandbox get to see of the host.
#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "base/digest.h"
#include "base/line_endings.h"
#include "base/text.h"
#include "process/processes_state.h"
#include "sandbox/credential_filter.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// They name the certificates that a command on the host's network has to trust.
constexpr std::array kCertificateVariables = {
    "CURL_CA_BUNDLE",     "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "NPM_CONFIG_CAFILE",
    "REQUESTS_CA_BUNDLE", "SSL_CERT_DIR",   "SSL_CERT_FILE"};

constexpr std::size_t kMaxListedCredentialFiles = 5;

// A hidden configuration reads as empty, so git gets the repository's other settings, such as its
// remotes, from the sandbox's own configuration.
void IncludeGitConfig(const fs::path& git_directory, const std::string& text, Sandbox& sandbox) {
  const fs::path system_config = sandbox.root() / "gitconfig";
  const std::string name = "gitconfig-" + Sha256(git_directory.native() + text).substr(0, 12);
  sandbox.write(sandbox.root() / name, text);
  // Such a character would end the condition, or be taken for a glob's.
  std::string condition = git_directory;
  std::ranges::replace_if(
      condition, [](char character) { return std::strchr("\"\\\n*[]", character) != nullptr; },
      '?');
  sandbox.write(system_config, fmt::format("{}[includeIf \"gitdir:{}\"]\n\tpath = {}\n",
                                           sandbox.read(system_config), condition, name));
}

// Those that are the value of an argument or of a variable, as in --env-file=.env.
void ShowNamedCredentialFiles(const Command& command, View& view) {
  if (view.get_hidden_credential_files().empty()) return;
  const auto show_if_hidden = [&](const std::string& value) {
    const fs::path path = command.directory / value;
    if (view.get_hidden_credential_files().contains(RealPath(path))) view.show(path);
  };
  for (const std::string& argument : command.arguments)
    show_if_hidden(argument.starts_with('-') ? argument.substr(argument.find('=') + 1) : argument);
  for (const auto& [name, value] : command.environment) show_if_hidden(value);
}

std::string DescribeHiddenCredentialFiles(const std::set<fs::path>& files) {
  if (files.empty()) return "";
  std::vector<std::string> names(files.begin(), files.end());
  if (names.size() > kMaxListedCredentialFiles) {
    names.resize(kMaxListedCredentialFiles);
    names.push_back(fmt::format("and {} more", files.size() - kMaxListedCredentialFiles));
  }
  return fmt::format(
      "\nThe sandbox hides these credential files: {}. If the scenario needs one, name it under "
      "\"copy\", or pass it to sandbox().copy_in() or processes().show().",
      Listed(names));
}

}  // namespace

void Processes::State::update_view() {
  for (const CredentialFile& file : view.take_credential_files()) {
    for (const std::string& secret : file.secrets) waiter.timeline().redactor().add_secret(secret);
    if (file.must_hide && file.sanitized_git_config)
      IncludeGitConfig(file.path.parent_path(), *file.sanitized_git_config, sandbox);
  }
  const KeeperMessage changes = view.take_changes();
  if (!changes.fields.empty()) keeper->ask(changes);
}

// Tier::kReaper mounts nothing, but the secrets of the same directories must be masked.
void Processes::State::show_needs_of(const Command& command) {
  RejectCrlfScript(command.arguments, command.directory);
  for (const fs::path& file : sandbox.get_credential_filter().get_allowed_files()) view.show(file);
  const std::vector<fs::path>& linked = sandbox.linked_outside();
  for (; links_shown < linked.size(); ++links_shown) view.show(linked[links_shown]);
  needs.search(command.environment.at("PATH"));
  needs.add(command.arguments.front());
  for (const std::string& argument : command.arguments) {
    if (argument.starts_with('/')) needs.add_if_code(argument);
  }
  for (const fs::path& program : std::exchange(programs, {})) needs.add(program);
  for (const fs::path& path : std::exchange(mentioned, {})) needs.add_if_code(path);
  for (const auto& [name, value] : command.environment) {
    if (command.network != Network::kHost ||
        std::ranges::count(kCertificateVariables, UpperCase(name)) == 0) {
      continue;
    }
    for (const std::string& path : SplitList(value, ":")) view.show(command.directory / path);
  }
  ShowNamedCredentialFiles(command, view);
  update_view();
}

void Processes::show(const fs::path& path) {
  const fs::path full = state_->sandbox.project() / path;
  const fs::path real = RealPath(full);
  if (real.empty())
    throw InputError(fmt::format("cannot show {}: it does not exist", path.string()));
  if (!real.has_relative_path() || state_->view.is_closed(real)) {
    throw InputError(fmt::format(
        "cannot show {}: it is protected, or the sandbox has its own; name what is needed in it",
        path.string()));
  }
  state_->view.show(full);
  state_->update_view();
}

void Processes::show_program(const fs::path& program) {
  state_->needs.search(state_->sandbox.environment().at("PATH"));
  state_->needs.add(program);
  state_->update_view();
}

void Processes::contain(const Containment& more) {
  State& state = *state_;
  state.sandbox.get_credential_filter().report_secrets_to(state.waiter.timeline().redactor());
  state.view.show_system();
  for (const fs::path& folder : more.protected_folders) state.view.hide(folder);
  for (const std::string& glob : more.outside_paths) state.view.make_private(glob);
  for (const fs::path& path : more.visible) show(path);
  for (const fs::path& folder : more.folders) state.needs.add_folder(folder);
  // They wait for the first command, since their interpreters are found on its PATH.
  state.programs.insert(state.programs.end(), more.programs.begin(), more.programs.end());
  state.mentioned.insert(state.mentioned.end(), more.mentioned.begin(), more.mentioned.end());
  if (state.isolation.tier == Tier::kReaper) state.protected_files.add(more.protected_files);
  state.update_view();
}

std::string Processes::explain_hidden(std::string_view failure) const {
  std::set<fs::path> credential_files = state_->sandbox.get_credential_filter().get_omitted_files();
  if (state_->isolation.tier == Tier::kReaper)
    return DescribeHiddenCredentialFiles(credential_files);
  const std::set<fs::path>& unmounted = state_->view.get_hidden_credential_files();
  credential_files.insert(unmounted.begin(), unmounted.end());
  std::string text(failure);
  for (const auto& process : state_->spawned) {
    const Streams& streams = process->state_->streams;
    text.append("\n").append(streams.recent_err()).append("\n").append(streams.recent_out());
  }
  return state_->view.explain(text) + DescribeHiddenCredentialFiles(credential_files);
}

}  // namespace qa
