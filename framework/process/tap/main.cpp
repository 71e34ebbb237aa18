// qa-tap SOCKET: what an agent starts in place of a watched MCP server or hook. It hands its
// standard streams to the test process, and gets others back with the real command.
//
//   [stdin, stdout, stderr]  ->  argument*, variable*, directory?, stay?, [stdin, stdout, stderr]
//   error?  or  status
//
// It becomes that command, so the agent's signals reach the real program. With "stay" it is that
// program's parent, and reports how it ended.
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "process/channel.h"

namespace qa {
namespace {

constexpr int kCannotRun = 127;
constexpr int kEndedBySignal = 128;

Descriptor Connect(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor channel(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(channel.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return {};
  return channel;
}

std::optional<KeeperMessage> TradeStreams(int channel) {
  KeeperMessage ours;
  for (int stream = 0; stream < 3; ++stream) ours.descriptors.emplace_back(dup(stream));
  std::optional<KeeperMessage> order =
      SendMessage(channel, ours) ? ReceiveMessage(channel) : std::nullopt;
  if (!order || order->descriptors.size() != 3) return std::nullopt;
  for (int stream = 0; stream < 3; ++stream) dup2(order->descriptors[stream].get(), stream);
  order->descriptors.clear();
  return order;
}

int Become(const KeeperMessage& order, int channel) {
  for (const std::string& variable : order.all("variable")) {
    const std::size_t equals = variable.find('=');
    setenv(variable.substr(0, equals).c_str(), variable.c_str() + equals + 1, 1);
  }
  std::vector<std::string> arguments = order.all("argument");
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  if (order.has("directory") && chdir(order.get("directory").c_str()) != 0) {
    std::ignore =
        SendMessage(channel, {{{"error", "the sandbox does not show " + order.get("directory")}}});
    return kCannotRun;
  }
  execv(pointers.front(), pointers.data());
  // The program exists, so a file that is missing can only be its interpreter.
  const std::string cause = errno == ENOENT ? "its interpreter does not exist" : strerror(errno);
  std::ignore = SendMessage(channel, {{{"error", cause}}});
  return kCannotRun;
}

int Supervise(const KeeperMessage& order, int channel) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    _exit(Become(order, channel));
  }
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) return kCannotRun;
  std::ignore = SendMessage(channel, {{{"status", std::to_string(status)}}});
  return WIFEXITED(status) ? WEXITSTATUS(status) : kEndedBySignal + WTERMSIG(status);
}

}  // namespace
}  // namespace qa

int main(int argc, char** argv) {
  const qa::Descriptor channel = argc == 2 ? qa::Connect(argv[1]) : qa::Descriptor();
  const auto order = channel ? qa::TradeStreams(channel.get()) : std::nullopt;
  if (!order) {
    std::fputs("qa-tap: no scenario answers; only an agent under test starts this\n", stderr);
    return qa::kCannotRun;
  }
  return order->has("stay") ? qa::Supervise(*order, channel.get())
                            : qa::Become(*order, channel.get());
}
