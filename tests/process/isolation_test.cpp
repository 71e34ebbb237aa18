// What a program in the sandbox can reach, the ways in, and the choice of tier.
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <csignal>
#include <future>

#include "base/files.h"
#include "process/containment.h"
#include "process/fixture.h"

namespace qa::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// Returns the script that connects to it.
std::string Listen(const Descriptor& listener) {
  sockaddr_in address = Loopback(0);
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  EXPECT_EQ(listen(listener.get(), 8), 0);
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ": </dev/tcp/127.0.0.1/" + std::to_string(ntohs(address.sin_port)) + " && echo connected";
}

std::string Greeting(const Descriptor& connection) {
  std::array<char, 16> text{};
  return read(connection.get(), text.data(), text.size() - 1) > 0 ? text.data() : "";
}

class Access : public Contained {};
INSTANTIATE_TEST_SUITE_P(Tiers, Access, ValuesIn(Settings(kAllTiers)), SettingName);

TEST_P(Access, NothingOfTheCallersIsInherited) {
  const CallerVariable sentinel("QA_TEST_SENTINEL", "1");
  const Descriptor file(open(outside().write("inherited", "").c_str(), O_RDONLY));
  const Descriptor high(fcntl(file.get(), F_DUPFD, 100));
  const auto old_handler = std::signal(SIGINT, SIG_IGN);
  const Process& sleeper = processes().spawn({{"sleep", "100"}});
  std::signal(SIGINT, old_handler);
  EXPECT_EQ(output_of("ls /proc/$$/fd; true"), "0\n1\n2\n");
  EXPECT_THAT(output_of("env"), Not(HasSubstr("QA_")));
  EXPECT_EQ(processes().run(script("kill -INT $$")).exit(), (Exit{.signal = SIGINT}));

  const std::string status = ReadFile("/proc/" + std::to_string(sleeper.pid()) + "/status");
  const fs::path keeper =
      "/proc/" + std::to_string(std::stoi(status.substr(status.find("PPid:") + 5)));
  EXPECT_EQ(ReadFile(keeper / "environ"), "");
  EXPECT_EQ(fs::read_symlink(keeper / "fd/1"), "/dev/null");
  EXPECT_EQ(fs::read_symlink(keeper / "fd/2"), "/dev/null");
  for (const auto& entry : fs::directory_iterator(keeper / "fd")) {
    std::error_code closed;
    EXPECT_NE(fs::read_symlink(entry, closed), outside() / "inherited");
  }
}

TEST_P(Access, TcpWorksInBothDirections) {
  const Descriptor listener(std::async([&] { return processes().tcp_socket(); }).get());
  EXPECT_EQ(output_of(Listen(listener)), "connected\n");

  const sockaddr_in server = Loopback(std::stoi(start({{stand_in(), "tcp"}}).out()));
  const Descriptor client(processes().tcp_socket());
  ASSERT_EQ(connect(client.get(), reinterpret_cast<const sockaddr*>(&server), sizeof server), 0);
  EXPECT_EQ(Greeting(client), "hello");
}

TEST_P(Access, ConnectsToAUnixSocketThroughALongLink) {
  containment.outside_paths = {outside() / "daemon-*"};
  const std::string socket = outside() / "daemon-1/socket";
  const fs::path link = sandbox().home() / std::string(200, 'x');
  fs::create_symlink(socket, link);
  EXPECT_EQ(processes().connect_unix(link), -1);
  EXPECT_EQ(errno, ENOENT);
  Process& server =
      start(script("mkdir $(dirname " + socket + "); " + stand_in() + " unix " + socket));
  EXPECT_EQ(fs::exists(link), GetParam().tier != Tier::kNamespaces);
  EXPECT_EQ(Greeting(Descriptor(processes().connect_unix(link))), "hello");
  server.wait();
  EXPECT_EQ(processes().connect_unix(link), -1);
  EXPECT_EQ(errno, ECONNREFUSED);
}

TEST_P(Access, TheShellCommandOpensAShellInTheSandbox) {
  sandbox().set("ODD", "it's $odd");
  const Descriptor listener(processes().tcp_socket());
  const std::string probe =
      "echo $ODD $PWD $HOME; readlink /proc/self/ns/{mnt,net,pid,user}; " + Listen(listener);
  const std::string inside = output_of(probe);
  ASSERT_THAT(inside, EndsWith("connected\n"));

  const CallerVariable reaper("QA_ISOLATION", "reaper");
  Sandbox elsewhere;
  Processes terminal(elsewhere, waiter(), containment);
  Process& shell = terminal.spawn({.arguments = {"sh", "-c", processes().shell_command()},
                                   .name = "user",
                                   .input = Input::kPipe});
  shell.write(probe + "\n");
  shell.close_input();
  shell.wait();
  EXPECT_EQ(shell.out(), inside) << shell.describe();
}

class Namespaces : public Contained {};
INSTANTIATE_TEST_SUITE_P(Tiers, Namespaces, ValuesIn(Settings({Tier::kNamespaces})), SettingName);

TEST_P(Namespaces, OnlyACommandThatAsksReachesTheHost) {
  const Descriptor on_host(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  Command command = script(Listen(on_host));
  EXPECT_THAT(processes().run(command).err(), HasSubstr("Connection refused"));
  EXPECT_FALSE(processes().used_host_network());
  command.network = Network::kHost;
  EXPECT_EQ(processes().run(command).out(), "connected\n");
  EXPECT_TRUE(processes().used_host_network());
  // Names resolve there, since the resolver's settings stay visible.
  EXPECT_EQ(output_of("cat /etc/resolv.conf 2>/dev/null"), ReadFile("/etc/resolv.conf"));
}

TEST_P(Namespaces, AWholeScenarioCanHaveTheHostsNetwork) {
  containment.network = Network::kHost;
  const Descriptor listener(processes().tcp_socket());
  Command command = script(Listen(listener));
  EXPECT_EQ(processes().run(command).out(), "connected\n");
  EXPECT_EQ(output_of("readlink /proc/self/ns/net"),
            fs::read_symlink("/proc/self/ns/net").string() + "\n");
  command.network = Network::kLoopback;
  EXPECT_THAT(processes().run(command).err(), HasSubstr("Connection refused"));
}

TEST_P(Namespaces, OnlyTheSandboxAndPrivateFoldersAreWritable) {
  const Sandbox neighbour;
  const std::string file = outside().write("file", "visible");
  const std::string name = sandbox().root().filename().string() + "-private";
  processes().show(outside().path());
  EXPECT_EQ(output_of("cat " + file), "visible");
  EXPECT_EQ(output_of("ls -A " + sandbox().root().parent_path().string()),
            sandbox().root().filename().string() + "\n");
  for (const fs::path& path : {fs::path(file), outside() / "new", fs::path("/new"),
                               fs::path("/etc/passwd"), fs::path("/usr/new")}) {
    EXPECT_THAT(output_of("touch " + path.string()), HasSubstr("Read-only file system"));
  }
  EXPECT_EQ(output_of("touch a $HOME/a $TMPDIR/a {/tmp,/dev/shm}/" + name + " >/dev/null"), "");
  EXPECT_EQ(output_of("ls /tmp/" + name), "/tmp/" + name + "\n");
  EXPECT_FALSE(fs::exists("/tmp/" + name) || fs::exists("/dev/shm/" + name));
}

TEST_P(Namespaces, AProgramMayNestItsOwnSandbox) {
  EXPECT_EQ(output_of("unshare -Urpf --mount-proc sh -c 'echo $$'"), "1\n");
  EXPECT_EQ(output_of("kill -TERM 1; echo alive") + output_of("echo alive"), "alive\nalive\n");
  start(script("exec unshare -Urpf --kill-child sh -c 'echo ready; exec sleep 100'"));
  EXPECT_THAT(processes().census(), AllOf(SizeIs(2), Each(Field(&ProcessInfo::inner_pid, Gt(1)))));
}

TEST_P(Namespaces, HidesProtectedFoldersOfEveryKind) {
  outside().write("home/.agent/sub/auth", "sentinel");
  outside().write("dotfiles/auth", "sentinel");
  fs::create_symlink("../dotfiles", outside() / "home/.linked");
  fs::create_symlink("nowhere", outside() / "home/.dangling");
  outside().write("home/.file", "sentinel");
  outside().write("home/open", "visible");
  for (const char* name : {".agent/", ".agent/sub", ".linked", ".dangling", ".file", ".missing"}) {
    containment.protected_folders.push_back(outside() / "home" / name);
  }
  processes().show(outside().path());
  EXPECT_EQ(output_of("grep -rh -e sentinel -e visible " + outside().path().string()), "visible\n");
  for (const char* name : {".agent/new", ".linked/new", ".missing"}) {
    EXPECT_THAT(output_of("mkdir " + (outside() / "home" / name).string()), HasSubstr("Read-only"));
  }
}

TEST_P(Namespaces, AProgramInsideAProtectedFolderStillRuns) {
  const fs::path agent = outside().write(".agent/auth", "sentinel").parent_path();
  outside().write(".agent/releases/1/helper", "helper\n");
  fs::permissions(outside().write(".agent/releases/1/run",
                                  "#!/bin/sh\ncat " + (agent / "current/helper").string()),
                  fs::perms::owner_all);
  fs::permissions(outside().write(".agent/top", "#!/bin/sh\necho top"), fs::perms::owner_all);
  fs::create_symlink("releases/1", agent / "current");
  fs::create_symlink(agent / "current/run", outside() / "launcher");
  containment.protected_folders = {agent};
  containment.programs = {outside() / "launcher", agent / "top", agent, outside() / "missing"};
  EXPECT_EQ(processes().run({{outside() / "launcher"}}).out(), "helper\n");
  EXPECT_EQ(processes().run({{agent / "top"}}).out(), "top\n");
  EXPECT_EQ(output_of("ls " + agent.string()), "current\nreleases\ntop\n");
}

TEST_P(Namespaces, OutsidePathsArePrivate) {
  const std::string shared = outside().write("shared-1/of-the-user", "").parent_path();
  containment.outside_paths = {outside() / "shared-*"};
  EXPECT_EQ(output_of("mkdir " + shared + " && cd $_ && touch mine && ls"), "mine\n");
  EXPECT_FALSE(fs::exists(shared + "/mine"));
}

TEST_P(Namespaces, AMaskedProcFallsBackToLandlock) {
  const std::string in_container = "mount --bind /dev/null /proc/version && " + stand_in() +
                                   " isolation " + containment.keeper.string();
  EXPECT_THAT(output_of("unshare -Urm sh -c '" + in_container + "'"),
              AllOf(StartsWith("landlock: cannot mount a fresh /proc"), HasSubstr("systempaths")));
}

// Makes these calls fail as a container's seccomp profile does, for this thread and what it starts.
void RefuseSyscalls(const std::vector<unsigned>& numbers) {
  std::vector<sock_filter> rules = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned number : numbers) {
    rules.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1));
    rules.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM));
  }
  rules.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog filter{static_cast<unsigned short>(rules.size()), rules.data()};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
}

class TierChoice : public Contained {};
INSTANTIATE_TEST_SUITE_P(Tiers, TierChoice, ValuesIn(Settings({Tier::kReaper})), SettingName);

TEST_P(TierChoice, RefusedNamespacesFallBackToLandlockUnlessForced) {
  const auto in_container = [&] {
    RefuseSyscalls({SYS_unshare, SYS_setns, SYS_mount, SYS_pidfd_getfd, SYS_kcmp, SYS_bpf});
    const CallerVariable unset("QA_ISOLATION", "");
    EXPECT_THAT(processes().isolation(),
                FieldsAre(Tier::kLandlock, AllOf(HasSubstr("cannot create a user namespace"),
                                                 HasSubstr("seccomp=unconfined"))));
    const Descriptor listener(processes().tcp_socket());
    EXPECT_EQ(output_of(Listen(listener)), "connected\n");
    const CallerVariable forced("QA_ISOLATION", "namespaces");
    EXPECT_THAT([&] { ChooseIsolation(containment.keeper); },
                ThrowsMessage<InputError>(HasSubstr("QA_ISOLATION is namespaces, but")));
  };
  std::async(std::launch::async, in_container).get();
}

TEST_P(TierChoice, WithoutAConfiningTierNothingRuns) {
  const std::map<unsigned, std::string> causes = {
      {SYS_landlock_create_ruleset, "landlock: cannot use Landlock"},
      {SYS_socket, "landlock: cannot list TCP sockets"},
      {SYS_seccomp, "landlock: cannot install a seccomp listener"},
      {SYS_process_vm_readv, "landlock: cannot read the memory of a child process"}};
  for (const auto& cause : causes) {
    const auto in_container = [&] {
      RefuseSyscalls({SYS_unshare, cause.first});
      const CallerVariable unset("QA_ISOLATION", "");
      EXPECT_THAT([&] { processes(); },
                  ThrowsMessage<InputError>(AllOf(HasSubstr("namespaces: cannot create a user"),
                                                  HasSubstr(cause.second),
                                                  HasSubstr("QA_ISOLATION=reaper"))));
    };
    std::async(std::launch::async, in_container).get();
  }
}

TEST_P(TierChoice, TheVariableIsReadLeniently) {
  const CallerVariable typed("QA_ISOLATION", " Reaper\r");
  EXPECT_THAT(ChooseIsolation(containment.keeper), FieldsAre(Tier::kReaper, HasSubstr("unset")));
  const CallerVariable wrong("QA_ISOLATION", "docker");
  EXPECT_THAT([&] { ChooseIsolation(containment.keeper); },
              ThrowsMessage<InputError>(
                  HasSubstr("\"docker\"; it must be namespaces, landlock or reaper")));
}

TEST_P(TierChoice, AMissingOrWrongKeeperIsNamed) {
  EXPECT_THAT([&] { ChooseIsolation(outside() / "absent"); }, IsRefused("absent: No such file"));
  EXPECT_THAT([&] { ChooseIsolation("/bin/true"); }, IsRefused("/bin/true: the keeper has ended"));
}

}  // namespace
}  // namespace qa::test
