#include "process/view.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>
#include <utility>

#include <climits>
#include <fmt/core.h>

#include "base/paths.h"
#include "base/text.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSystemPaths = {"/usr",
                                     "/bin",
                                     "/sbin",
                                     "/lib*",
                                     "/nix/store",
                                     "/sys/devices/system/cpu",
                                     "/sys/devices/system/node",
                                     "/sys/fs/cgroup",
                                     "/sys/kernel/mm"};

// Of /etc only what is known to hold no secret: root owns all of it, /etc/shadow included.
constexpr std::string_view kSystemSettings =
    "alternatives ld.so.cache ld.so.conf ld.so.conf.d ld-musl-* localtime timezone locale.alias "
    "os-release debian_version lsb-release redhat-release mtab mime.types magic "
    "profile bash.bashrc bashrc inputrc shells terminfo fonts perl python3* java* "
    "nsswitch.conf host.conf hosts resolv.conf gai.conf protocols services "
    "ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates crypto-policies pki/ca-trust "
    "pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf";

// Container images often have the checkout here.
constexpr std::array kSourceDirectories = {"/usr/app", "/usr/src", "/usr/local/app",
                                           "/usr/local/src"};

constexpr std::size_t kMostPathsExplained = 3;

bool AnyHolds(const std::set<fs::path>& folders, const fs::path& path) {
  return std::ranges::any_of(folders, [&](const fs::path& top) { return IsWithin(path, top); });
}

bool StartsPath(std::string_view text, std::size_t slash) {
  if (slash == 0 || text.substr(slash).starts_with("/../")) return true;
  const auto before = static_cast<unsigned char>(text[slash - 1]);
  return std::isalnum(before) == 0 && std::string_view("./_~").find(text[slash - 1]) == text.npos;
}

}  // namespace

std::vector<fs::path> PathsIn(std::string_view text) {
  std::vector<fs::path> paths;
  for (std::size_t at = text.find('/'); at != text.npos; at = text.find('/', at + 1)) {
    if (!StartsPath(text, at)) continue;
    const std::string_view rest = text.substr(at, PATH_MAX);
    std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n\"'`:;,()<>[]{}|&\\$"));
    if (word.ends_with('.') && !word.ends_with("..")) word.remove_suffix(1);
    paths.emplace_back(word);
    if (at == 0 || (text[at - 1] != '"' && text[at - 1] != '\'')) continue;
    const std::size_t quote = rest.find(text[at - 1]);
    if (quote != rest.npos && quote > word.size()) paths.emplace_back(rest.substr(0, quote));
  }
  return paths;
}

fs::path RealPath(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

View::View(fs::path sandbox)
    : sandbox_(std::move(sandbox)), scanner_([this](const std::string& directory) {
        const fs::path real = directory;
        return real == sandbox_ || is_closed(real);
      }) {}

void View::show_system() {
  if (!system_.empty()) return;
  const auto show_all = [&](const std::string& glob) {
    for (const fs::path& path : Glob(glob)) add_mount(path);
  };
  for (const char* glob : kSystemPaths) show_all(glob);
  system_ = shown_;
  for (const std::string& name : SplitList(kSystemSettings)) show_all("/etc/" + name);
}

void View::show(const fs::path& path) {
  const fs::path real = add_mount(path);
  if (real.empty()) return;
  if (std::error_code error; fs::is_directory(real, error)) {
    if (!in_system(real)) hide_credential_files(real);
    return;
  }
  hidden_credential_files_.erase(real);
  // Either name may be the credential file's, if `path` is a link.
  std::optional<CredentialFile> file = InspectCredentialFile(path);
  if (!file && real != path) file = InspectCredentialFile(real);
  if (file) new_credential_files_.push_back(std::move(*file));
}

fs::path View::add_mount(const fs::path& path) {
  fs::path real = RealPath(path);
  if (!real.has_relative_path() || is_closed(real)) return {};
  if (real != path) add_route(path);
  if (in_sandbox(real) || IsWithin(real, "/proc") || !shown_.insert(real).second) return {};
  changes_.fields.emplace("show", real);
  return real;
}

void View::hide_credential_files(const fs::path& directory) {
  for (CredentialFile& file : scanner_.scan_tree(directory)) {
    const fs::path real = RealPath(file.path);
    // A link may lead to a file of the system, or to one that the scenario names.
    file.must_hide = file.must_hide && real.has_relative_path() && !shown_.contains(real) &&
                     !in_system(real) && !in_sandbox(real);
    if (file.must_hide && hidden_credential_files_.insert(real).second)
      changes_.fields.emplace("hide", real);
    new_credential_files_.push_back(std::move(file));
  }
}

std::vector<CredentialFile> View::take_credential_files() {
  return std::exchange(new_credential_files_, {});
}

// The links on the way, such as "current" in packages/current/bin, and each folder left by "..".
void View::add_route(const fs::path& path) {
  fs::path folder;
  for (const fs::path& part : path) {
    const fs::path next = folder / part;
    if (IsWithin(next, "/proc")) return;
    if (part == "..") changes_.fields.emplace("folder", folder);
    std::error_code no_link;
    const fs::path target = fs::read_symlink(next, no_link);
    if (!no_link && links_.insert(next).second) {
      changes_.fields.emplace("link", next);
      changes_.fields.emplace("target", target);
      add_route(folder / target);
    }
    folder = RealPath(next);
  }
}

void View::hide(const fs::path& path) {
  const fs::path real = RealPath(path);
  if (real.has_relative_path() && hidden_.insert(real).second)
    changes_.fields.emplace("hide", real);
}

void View::make_private(const fs::path& glob) {
  changes_.fields.emplace("outside", glob);
  for (const fs::path& parent : Glob(glob.parent_path())) {
    const fs::path real = RealPath(parent);
    if (!real.has_relative_path()) continue;
    add_route(parent);
    if (private_.insert(real).second) changes_.fields.emplace("private", real);
  }
}

// A socket accepts connections even on a read-only mount. One that is shown by name stays.
void View::hide_sockets() {
  std::istringstream table(ReadFile("/proc/net/unix"));
  for (std::string row; getline(table, row);) {
    const std::size_t blank = row.find(" /");
    if (blank == std::string::npos) continue;
    const fs::path socket = RealPath(row.substr(blank + 1));
    if (std::error_code gone; fs::is_socket(socket, gone) && shows(socket) && !in_sandbox(socket) &&
                              !shown_.contains(socket) && sockets_.insert(socket).second) {
      changes_.fields.emplace("hide", socket);
    }
  }
}

KeeperMessage View::take_changes() {
  if (changes_.has("show")) hide_sockets();
  if (!changes_.fields.empty()) changes_.fields.emplace("do", "view");
  return std::exchange(changes_, {});
}

bool View::in_sandbox(const fs::path& real) const { return IsWithin(real, sandbox_); }
bool View::in_system(const fs::path& real) const {
  const auto contains_it = [&](const char* directory) { return IsWithin(real, directory); };
  return AnyHolds(system_, real) && std::ranges::none_of(kSourceDirectories, contains_it);
}

bool View::is_closed(const fs::path& real) const {
  return hidden_.contains(real) || private_.contains(real);
}

bool View::shows(const fs::path& real) const {
  for (fs::path path = real; path.has_relative_path(); path = path.parent_path()) {
    if (is_closed(path)) return false;
    if (path == sandbox_ || shown_.contains(path)) return true;
  }
  return false;
}

std::string View::explain(std::string_view text) const {
  const std::set<fs::path> own = {"/proc", "/dev", "/etc/passwd", "/etc/group"};
  std::vector<std::string> missed;
  for (const fs::path& path : PathsIn(text)) {
    const fs::path real = RealPath(path);
    const auto lies_in_it = [&](const fs::path& inner) { return IsWithin(inner, real); };
    if (real.empty() || AnyHolds(own, path) || shows(real) || private_.contains(real) ||
        lies_in_it(sandbox_) || std::ranges::any_of(shown_, lies_in_it)) {
      continue;
    }
    const std::string name = real.string() + (AnyHolds(hidden_, real) ? " (protected)" : "");
    if (std::ranges::count(missed, name) == 0) missed.push_back(name);
    if (missed.size() == kMostPathsExplained) break;
  }
  if (missed.empty()) return "";
  return fmt::format(
      "\nThis machine has {}, which the sandbox does not show. If that is the cause, list the path "
      "under \"visible\" in the target file, or call processes().show() with it.",
      Listed(missed));
}

}  // namespace qa
