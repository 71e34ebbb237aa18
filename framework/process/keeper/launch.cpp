#include "process/keeper/launch.h"

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>

namespace qa::keeper {
namespace {

using ErrorCode = boost::system::error_code;

std::vector<const char*> Pointers(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](const auto& text) { return text.c_str(); });
  return pointers;
}

// A Boost.Process initialiser. The stock ones for the environment and for descriptors are broken in
// Boost 1.81.
struct ChildSetup {
  const Program& program;
  const std::vector<const char*> arguments = Pointers(program.arguments);
  const std::vector<const char*> variables = Pointers(program.variables);

  template <typename Launcher, typename Path>
  ErrorCode on_setup(Launcher& launcher, const Path&, const char* const*& command_line) const {
    launcher.env = variables.data();
    command_line = arguments.data();
    return {};
  }

  template <typename Launcher, typename Path>
  ErrorCode on_exec_setup(Launcher&, const Path&, const char* const*&) const {
    sigset_t none;
    sigemptyset(&none);
    const bool ready = setsid() >= 0 && dup2(program.streams[0], STDIN_FILENO) >= 0 &&
                       dup2(program.streams[1], STDOUT_FILENO) >= 0 &&
                       dup2(program.streams[2], STDERR_FILENO) >= 0 &&
                       (!program.terminal || ioctl(STDIN_FILENO, TIOCSCTTY, 0) == 0) &&
                       (program.network < 0 || setns(program.network, CLONE_NEWNET) == 0) &&
                       chdir(program.directory.c_str()) == 0 &&
                       prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                       sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
    return ready ? ErrorCode() : ErrorCode(errno, boost::system::system_category());
  }

  template <typename Launcher, typename Path>
  void on_exec_error(Launcher&, const Path&, const char* const*&, const ErrorCode&) const {
    _exit(EXIT_FAILURE);
  }
};

std::string SearchPath(const Program& program) {
  for (const std::string& variable : program.variables) {
    if (variable.starts_with("PATH=")) return variable.substr(variable.find('=') + 1);
  }
  return "";
}

std::filesystem::path Locate(const Program& program) {
  const std::string& name = program.arguments.at(0);
  const std::filesystem::path start = program.directory;
  if (name.find('/') != std::string::npos) return start / name;
  std::istringstream folders(SearchPath(program));
  for (std::string folder; getline(folders, folder, ':');) {
    std::filesystem::path file = start / folder / name;
    if (access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file)) return file;
  }
  throw std::runtime_error("it is not on the sandbox's PATH, " + folders.str());
}

}  // namespace

int Launch(const Program& program) {
  if (std::error_code ignored; !std::filesystem::is_directory(program.directory, ignored)) {
    throw std::runtime_error("there is no folder " + program.directory + " to start in");
  }
  const std::string file = Locate(program);
  boost::asio::io_context context;
  ErrorCode error;
  ChildSetup setup{program};
  auto child = boost::process::v2::default_process_launcher()(context.get_executor(), error, file,
                                                              std::vector<std::string>(), setup);
  if (error.value() == ENOENT && access(file.c_str(), F_OK) == 0) {
    throw std::runtime_error("its interpreter is missing, or its #! line ends in CRLF");
  }
  if (error.value() == E2BIG) {
    throw std::runtime_error("its arguments and variables together are longer than the " +
                             std::to_string(sysconf(_SC_ARG_MAX)) +
                             " bytes that Linux allows; pass some in a file or on stdin");
  }
  if (error) throw std::runtime_error(error.message());
  return child.detach().id();
}

}  // namespace qa::keeper
