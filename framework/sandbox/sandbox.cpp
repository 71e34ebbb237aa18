#include "qa/sandbox.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "base/absence.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/settings.h"
#include "base/text.h"
#include "qa/outcome.h"
#include "sandbox/copy.h"
#include "sandbox/credential_filter.h"
#include "sandbox/root.h"
#include "sandbox/snapshot.h"
#include "sandbox/unexpanded_path.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// Runs `action`, with a filesystem_error as a HarnessError.
template <typename Action>
auto Attempt(std::string_view verb, const fs::path& path, Action action) {
  try {
    return action();
  } catch (const fs::filesystem_error& error) {
    throw HarnessError(fmt::format("cannot {} {}: {}", verb,
                                   (error.path1().empty() ? path : error.path1()).string(),
                                   error.code().message()));
  }
}

// A Unix socket's path has 107 bytes, and agents put theirs deep in the sandbox.
constexpr std::size_t kLongestRootsFolder = 48;

// Git reads it first, so that any other setting overrides it.
constexpr std::string_view kGitIdentity = "[user]\n\tname = Sandbox\n\temail = sandbox@localhost\n";

// /tmp comes last, since an agent's own sandbox may allow writes to all of it.
fs::path RootsFolder() {
  const std::string typed(Trimmed(Variable("QA_SANDBOX_DIR")));
  if (typed.empty()) {
    const auto is_usable = [](const char* folder) { return access(folder, W_OK | X_OK) == 0; };
    return is_usable("/var/tmp") || !is_usable("/tmp") ? "/var/tmp" : "/tmp";
  }
  std::error_code reported_by_mkdtemp;
  fs::path folder = fs::weakly_canonical(UserPath(typed), reported_by_mkdtemp);
  if (folder.empty()) folder = UserPath(typed);
  if (folder.native().size() > kLongestRootsFolder) {
    throw InputError(
        fmt::format("QA_SANDBOX_DIR is {}; it may have {} bytes at most, to leave room for the "
                    "paths of Unix sockets",
                    folder.string(), kLongestRootsFolder));
  }
  // Either would split the sandbox's paths in PATH or in its account.
  if (folder.native().find_first_of(":\n") != std::string::npos) {
    throw InputError(
        fmt::format("QA_SANDBOX_DIR is {}; it must hold no colon or line break", folder.string()));
  }
  fs::create_directories(folder, reported_by_mkdtemp);
  return folder;
}

}  // namespace

struct Sandbox::State {
  SandboxRoot root;
  Variables environment;
  std::vector<fs::path> linked_outside;
  CredentialFilter credential_filter;

  fs::path full(const fs::path& path) const { return root.path() / "project" / path; }

  fs::path confine(const fs::path& real, const fs::path& given) const {
    if (IsWithin(real, root.path())) return real.has_filename() ? real : real.parent_path();
    throw HarnessError(fmt::format("{} is outside the sandbox {}: it leads to {}", given.string(),
                                   root.path().string(), real.string()));
  }

  // Twice, since the first pass folds "missing/.." without following the links after it.
  static fs::path real(const fs::path& path) {
    return fs::weakly_canonical(fs::weakly_canonical(path));
  }

  fs::path resolve(const fs::path& path) const { return confine(real(full(path)), path); }
};

Sandbox::Sandbox(Keep keep)
    : state_(new State{
          SandboxRoot(RootsFolder(), keep == Keep::kIfAsked && SwitchIsOn("QA_KEEP_SANDBOX"))}) {
  const Variables folders = {{"HOME", home()},
                             {"TMPDIR", tmp()},
                             {"XDG_CACHE_HOME", home() / ".cache"},
                             {"XDG_CONFIG_HOME", home() / ".config"},
                             {"XDG_DATA_HOME", home() / ".local/share"},
                             {"XDG_STATE_HOME", home() / ".local/state"},
                             {"XDG_RUNTIME_DIR", home() / ".run"}};
  // Programs create the other XDG folders as they need them.
  for (const fs::path& folder : {home(), project(), tmp(), home() / ".run"}) {
    Attempt("create", folder, [&] {
      fs::create_directory(folder);
      fs::permissions(folder, fs::perms::owner_all);
    });
  }
  state_->environment = {{"GIT_CEILING_DIRECTORIES", root()},
                         {"GIT_CONFIG_SYSTEM", write(root() / "gitconfig", kGitIdentity)},
                         {"LANG", "C.UTF-8"},
                         {"PATH", "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"},
                         {"SHELL", "/bin/bash"},
                         {"TZ", "UTC"}};
  state_->environment.insert(folders.begin(), folders.end());
}

Sandbox::~Sandbox() = default;

fs::path Sandbox::root() const { return state_->root.path(); }
fs::path Sandbox::home() const { return root() / "home"; }
fs::path Sandbox::project() const { return root() / "project"; }
fs::path Sandbox::tmp() const { return root() / "tmp"; }

bool Sandbox::exists(const fs::path& path) const {
  return Attempt("look for", path, [&] {
    const fs::path full = state_->full(path);
    if (!fs::is_symlink(full)) {
      if (fs::exists(state_->resolve(path))) return true;
      RejectUnexpandedPath(path, project());
      return false;
    }
    state_->confine(State::real(full.parent_path()), path);
    return true;
  });
}

std::string Sandbox::read(const fs::path& path) const {
  return Attempt("read", path, [&] {
    const fs::path file = state_->resolve(path);
    if (!fs::exists(file)) {
      NoteAbsence("there is no file " + path.string());
    } else if (!fs::is_regular_file(file)) {
      NoteAbsence(path.string() + " is not a regular file");
    } else if (faccessat(AT_FDCWD, file.c_str(), R_OK, AT_EACCESS) != 0) {
      NoteAbsence(path.string() + " cannot be read");
    } else if (std::optional<std::string> content = ReadFileUpTo(file, kMaxReadBytes)) {
      return std::move(*content);
    } else {
      throw InputError(fmt::format(
          "cannot read {}: it has {} bytes, and the limit is {} MiB. Check a larger file with a "
          "command, such as grep or sha256sum",
          path.string(), fs::file_size(file), kMaxReadBytes >> 20));
    }
    return std::string();
  });
}

fs::path Sandbox::write(const fs::path& path, std::string_view content) {
  RejectUnexpandedPrefix(path);
  return Attempt("write", path, [&] {
    fs::path file = state_->resolve(path);
    fs::create_directories(file.parent_path());
    // A link that is left after resolving dangles, and could lead anywhere.
    const Descriptor out(open(
        file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666));
    if (!out || !WriteAll(out.get(), content)) ThrowErrno("cannot write " + file.string());
    return file;
  });
}

fs::path Sandbox::make_folder(const fs::path& path) {
  RejectUnexpandedPrefix(path);
  return Attempt("create", path, [&] {
    fs::path folder = state_->resolve(path);
    fs::create_directories(folder);
    return folder;
  });
}

fs::path Sandbox::link(const fs::path& path, const fs::path& target) {
  return Attempt("link", path, [&] {
    const fs::path full = state_->full(path);
    const fs::path folder = state_->confine(State::real(full.parent_path()), path);
    fs::path made = folder / full.filename();
    fs::create_directories(folder);
    if (!fs::is_directory(fs::symlink_status(made))) fs::remove(made);
    if (symlink(target.c_str(), made.c_str()) != 0) ThrowErrno("cannot link " + made.string());
    fs::path end = (folder / target).lexically_normal();
    if (!IsWithin(end, root())) state_->linked_outside.push_back(std::move(end));
    return made;
  });
}

fs::path Sandbox::copy_in(const fs::path& from, const fs::path& to,
                          CredentialFiles credential_files) {
  return Attempt("copy", from, [&] {
    const fs::path source = fs::canonical(from);
    fs::path copy = state_->resolve(to);
    if (!fs::is_directory(source) && (fs::is_directory(copy) || !to.has_filename())) {
      copy /= from.filename();
    }
    if (IsWithin(copy, source)) throw HarnessError("cannot copy " + from.string() + " into itself");
    fs::create_directories(copy.parent_path());
    CredentialFilter& filter = state_->credential_filter;
    CopyUserFiles(source, copy, filter, credential_files);
    for (const fs::path& omitted : filter.allow_file(fs::absolute(from)))
      CopySelfContained(source, state_->resolve(omitted));
    return copy;
  });
}

Snapshot Sandbox::snapshot(const fs::path& folder, const std::vector<std::string>& ignored) const {
  return Attempt("list", folder, [&] { return SnapshotOf(state_->resolve(folder), ignored); });
}

const Variables& Sandbox::environment() const { return state_->environment; }

void Sandbox::set(const std::string& name, std::string value) {
  if (name.empty() || name.find('=') != std::string::npos) {
    throw HarnessError(fmt::format("\"{}\" cannot be the name of a variable", name));
  }
  state_->environment[name] = std::move(value);
}

void Sandbox::pass_through(const std::string& name) {
  const auto own = state_->environment.find(name);
  if (own != state_->environment.end() && IsWithin(own->second, root()) && name != "PATH") {
    throw HarnessError(
        fmt::format("cannot pass {} through: it has to point into the sandbox", name));
  }
  if (const char* value = std::getenv(name.c_str())) set(name, value);
}

bool Sandbox::kept() const { return state_->root.kept(); }
const std::vector<fs::path>& Sandbox::linked_outside() const { return state_->linked_outside; }
CredentialFilter& Sandbox::get_credential_filter() const { return state_->credential_filter; }

}  // namespace qa
