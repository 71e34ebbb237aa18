// What every default tier guarantees. Each decoy is a file, socket or process that the test
// creates.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <csignal>
#include <set>

#include <fmt/core.h>

#include "base/files.h"
#include "base/text.h"
#include "process/fixture.h"
#include "process/pidfd.h"

namespace qa::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

// A socket of the host. It is readable once a connection or a datagram has reached it.
struct DecoySocket {
  DecoySocket(int family, int type, const std::string& unix_name = "")
      : descriptor(socket(family, type | SOCK_CLOEXEC, 0)) {
    sockaddr_in internet{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    sockaddr_un local{.sun_family = AF_UNIX};
    unix_name.copy(local.sun_path, sizeof local.sun_path - 1);
    auto* address = family == AF_UNIX ? reinterpret_cast<sockaddr*>(&local)
                                      : reinterpret_cast<sockaddr*>(&internet);
    socklen_t size = family == AF_UNIX ? sizeof(sa_family_t) + unix_name.size() : sizeof internet;
    EXPECT_EQ(bind(descriptor.get(), address, size), 0);
    listen(descriptor.get(), 8);
    getsockname(descriptor.get(), address, &size);
    port = ntohs(internet.sin_port);
  }

  bool was_reached() const { return IsReadable(descriptor.get()); }

  Descriptor descriptor;
  int port = 0;
};

// The path, mode, modification time and content of everything below `directory`.
std::set<std::string> DescribeTree(const fs::path& directory) {
  std::set<std::string> entries;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    struct stat status {};
    lstat(entry.path().c_str(), &status);
    entries.insert(fmt::format("{} {:o} {} {} {}", entry.path().string(), status.st_mode,
                               status.st_nlink, status.st_mtim.tv_nsec, ReadFile(entry)));
  }
  return entries;
}

class Confined : public Contained {
 protected:
  // Runs each Python statement, and returns a line for each: its output, or the name of its errno.
  std::string run_python(const std::vector<std::string>& statements,
                         Network network = Network::kLoopback) {
    Command command{.arguments = {"/usr/bin/python3", "-c", R"(
import errno, os, pty, signal, sys
from socket import *
for statement in sys.argv[1:]:
    try:
        exec(statement)
    except OSError as error:
        print(errno.errorcode[error.errno])
)"},
                    .network = network};
    command.arguments.insert(command.arguments.end(), statements.begin(), statements.end());
    const Process& python = processes().run(command);
    return python.out() + python.err();
  }
};
INSTANTIATE_TEST_SUITE_P(Tiers, Confined, ValuesIn(Settings({Tier::kNamespaces, Tier::kLandlock})),
                         SettingName);

TEST_P(Confined, NoFileOfTheHostIsChanged) {
  // One lies below /tmp, where the sandbox may create files, and one does not.
  const Sandbox neighbour;
  for (const fs::path& host : {outside().path(), neighbour.project()}) {
    for (const char* name : {"hidden", "shown"}) {
      fs::create_directories(host / name / "empty");
      ReplaceFile(host / name / "file", "decoy");
    }
    processes().show(host / "shown");
    const std::set<std::string> before = DescribeTree(host);
    const std::string output = output_of("for d in " + host.string() + R"(/{hidden,shown}; do
      ln -sfn $d link; touch own
      for p in $d link /proc/self/root$d /tmp/..$d; do
        echo x >> $p/file; : > $p/file; truncate -s0 $p/file; touch $p/file $p/new; chmod 0 $p/file
        mkdir $p/new; mkfifo $p/new; ln -s x $p/new; ln $p/file hard; mv own $p/file; mv $p/file .
        rmdir $p/empty; rm -rf $p/file $p/
      done
      (cd $d || exit; rm file; chmod 0 .); ln -sf $d/dangling own-link; echo x > own-link
    done 2>/dev/null; echo finished)");
    EXPECT_EQ(output, "finished\n");
    const std::string file = host / "shown/file";
    EXPECT_EQ(run_python({"os.truncate('" + file + "', 0)", "os.open('" + file + "', os.O_TRUNC)",
                          "f = os.open('" + file + "', 0)", "os.fchmod(f, 0)", "os.utime(f)",
                          "os.fchown(f, -1, os.getgid())", "os.setxattr(f, 'user.x', b'')",
                          "open(f'/dev/fd/{f}', 'w')"}),
              "EROFS\nEROFS\nEROFS\nEROFS\nEROFS\nEROFS\nEROFS\n");
    EXPECT_EQ(DescribeTree(host), before);
  }
}

TEST_P(Confined, OnlyShownFilesAreRead) {
  const Sandbox neighbour;
  for (const fs::path& host : {outside().path(), neighbour.project()}) {
    for (const char* name : {"hidden", "shown/.agent"}) fs::create_directories(host / name);
    for (const char* name : {"hidden/key", "key", "shown/.agent/key", "shown/.key"}) {
      ReplaceFile(host / name, "decoy\n");
    }
    ReplaceFile(host / "shown/open", "visible\n");
    fs::create_symlink("../key", host / "shown/link");
    processes().contain({.protected_folders = {host / "shown/.agent", host / "shown/.key"},
                         .visible = {host / "shown"}});
    EXPECT_EQ(output_of("cd " + host.string() +
                        "; cat key hidden/key shown/{open,link,../key,.key,.agent/key} "
                        "/proc/self/cwd/key 2>&- | grep .; ls -A shown/.agent; ls hidden 2>&-"),
              "visible\n");
  }
}

// git ends with an error if access() finds a configuration file that it then cannot open.
TEST_P(Confined, AccessAgreesWithOpen) {
  Sandbox neighbour;
  const std::string hidden = neighbour.write("gitconfig", "[user]\nname = decoy\n");
  const std::string shown = neighbour.write("shown", "");
  processes().show(shown);
  EXPECT_EQ(output_of("GIT_CONFIG_SYSTEM=" + hidden + " git config user.name"), "");
  EXPECT_EQ(run_python({"print(os.access('" + hidden + "', os.F_OK))",
                        "print(*(os.access('" + shown + "', m) for m in (os.R_OK, os.W_OK)))",
                        "print(os.access('/tmp', os.W_OK), os.access('/etc/passwd', os.R_OK))"}),
            "False\nTrue False\nTrue True\n");
}

TEST_P(Confined, ARunningProcessSeesLaterChangesOfTheView) {
  Sandbox neighbour;
  const fs::path early = neighbour.write("early/key", "decoy").parent_path();
  const fs::path late = neighbour.write("late/file", "shown").parent_path();
  processes().show(early);
  Command command =
      script(fmt::format("echo ready; read; grep . {0}/key; cat {1}/*; touch {1}/file",
                         early.string(), late.string()));
  command.input = Input::kPipe;
  Process& reader = start(command);
  processes().contain({.protected_folders = {early / "key"}, .visible = {late}});
  reader.write("\n");
  reader.wait();
  EXPECT_EQ(reader.out(), "ready\nshown");
  EXPECT_THAT(reader.err(), HasSubstr("Read-only file system"));
}

TEST_P(Confined, AHiddenFileHasTheSizeThatStatReports) {
  Sandbox neighbour;
  const std::string key = neighbour.write("key", "decoy");
  processes().contain({.protected_folders = {key}, .visible = {neighbour.project()}});
  EXPECT_EQ(run_python({"text = open('" + key + "').read()",
                        "print(len(text) == os.stat('" + key + "').st_size, text.strip())"}),
            "True \n");
}

TEST_P(Confined, AFileThatIsReplacedBesideAHiddenOneStaysReadable) {
  Sandbox neighbour;
  const fs::path file = neighbour.write("file", "old");
  processes().contain(
      {.protected_folders = {neighbour.write("key", "decoy")}, .visible = {neighbour.project()}});
  Command command = script("echo ready; read; cat " + file.string());
  command.input = Input::kPipe;
  Process& reader = start(command);
  ReplaceFile(file, "new");
  reader.write("\n");
  reader.wait();
  EXPECT_EQ(reader.out() + output_of("cat " + file.string()), "ready\nnewnew");
}

TEST_P(Confined, FixedPathsInTmpWorkAndAreRemoved) {
  const std::string name = sandbox().root().filename().string() + "-fixed";
  EXPECT_EQ(output_of("for p in {/tmp,/dev/shm}/" + name + R"(; do
      mkdir -p $p/a && cd $p/a && echo 'echo ran' > run && chmod +x run && ./run
      echo one > $p.new && mv $p.new $p.log && echo two >> $p.log && cat $p.log
    done)"),
            "ran\none\ntwo\nran\none\ntwo\n");
  EXPECT_THAT(processes().teardown().findings, IsEmpty());
  for (const char* directory : {"/tmp/", "/dev/shm/"}) {
    for (const char* suffix : {"", ".log"}) EXPECT_FALSE(fs::exists(directory + name + suffix));
  }
}

TEST_P(Confined, NoSocketOfTheHostIsReached) {
  const std::string name = sandbox().root().filename();
  const std::string shown = outside().write("shown/file", "").parent_path();
  processes().show(shown);
  const DecoySocket tcp(AF_INET, SOCK_STREAM);
  const DecoySocket udp(AF_INET, SOCK_DGRAM);
  const DecoySocket stream(AF_UNIX, SOCK_STREAM, outside() / "stream");
  const DecoySocket datagram(AF_UNIX, SOCK_DGRAM, outside() / "datagram");
  const DecoySocket abstract(AF_UNIX, SOCK_STREAM, '\0' + name);
  run_python({
      fmt::format("socket().connect(('127.0.0.1', {}))", tcp.port),
      fmt::format("socket().connect(('0.0.0.0', {}))", tcp.port),
      fmt::format("socket(AF_INET6).connect(('::ffff:127.0.0.1', {}))", tcp.port),
      fmt::format("socket().sendto(b'x', MSG_FASTOPEN, ('127.0.0.1', {}))", tcp.port),
      // A server of the scenario on the same port number does not make the host's reachable.
      fmt::format("own = create_server(('127.0.0.2', {}))", tcp.port),
      fmt::format("socket().connect(('127.0.0.1', {}))", tcp.port),
      fmt::format("u = socket(type=SOCK_DGRAM); address = ('127.0.0.1', {})", udp.port),
      "u.sendto(b'x', address)",
      "u.sendmsg([b'x'], [], 0, address)",
      "u.connect(address); u.send(b'x')",
      fmt::format("socket(AF_UNIX).connect('{}/stream')", outside().path().string()),
      fmt::format("os.symlink('{}/stream', 'link'); socket(AF_UNIX).connect('link')",
                  outside().path().string()),
      fmt::format("socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', '{}/datagram')",
                  outside().path().string()),
      fmt::format("socket(AF_UNIX).connect('\\0{}')", name),
      "open('finished', 'w')",
  });
  EXPECT_TRUE(sandbox().exists("finished"));
  EXPECT_THAT((std::array{&tcp, &udp, &stream, &datagram, &abstract}),
              Each(Pointee(Property(&DecoySocket::was_reached, false))));

  run_python({fmt::format("socket().connect(('127.0.0.1', {}))", tcp.port),
              fmt::format("socket(type=SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))", udp.port),
              fmt::format("socket(AF_UNIX).connect('{}/stream')", outside().path().string())},
             Network::kHost);
  EXPECT_TRUE(tcp.was_reached() && udp.was_reached());
  EXPECT_FALSE(stream.was_reached());
}

TEST_P(Confined, TheScenariosOwnSocketsAreReached) {
  const std::string exchange =
      "s = socket(family, kind); s.bind(address); kind == SOCK_STREAM and s.listen();"
      "c = socket(family, kind); c.connect(s.getsockname()); c.send(b'x');"
      "print((s.accept()[0] if kind == SOCK_STREAM else s).recv(1).decode(), end='')";
  std::vector<std::string> statements;
  for (const char* kind : {"SOCK_STREAM", "SOCK_DGRAM"}) {
    for (const char* address :
         {"AF_INET, ('127.0.0.1', 0)", "AF_INET, ('', 0)", "AF_INET6, ('::ffff:127.0.0.1', 0)",
          "AF_UNIX, f'socket{kind}'", "AF_UNIX, f'\\0{os.getcwd()}{kind}'"}) {
      statements.push_back(
          fmt::format("kind = {}; family, address = {}; {}", kind, address, exchange));
    }
  }
  EXPECT_EQ(run_python(statements), "xxxxxxxxxx");
}

TEST_P(Confined, NoProcessOfTheHostIsSignalledOrRead) {
  const CallerVariable reaper("QA_ISOLATION", "reaper");
  Sandbox host_sandbox;
  Processes host(host_sandbox, waiter(), containment);
  const Process& decoy = host.spawn({{"sleep", "100.25"}});
  const CallerVariable tier("QA_ISOLATION", ToString(GetParam().tier));
  const std::string pid = std::to_string(decoy.pid());
  EXPECT_EQ(run_python({"os.kill(" + pid + ", 9)", "os.killpg(" + pid + ", 9)",
                        "os.pidfd_open(" + pid + ")", "os.setpriority(0, " + pid + ", 5)",
                        "import resource; resource.prlimit(" + pid + ", 0, (0, 0))",
                        "open('/proc/" + pid + "/cmdline')", "open('/proc/" + pid + "/environ')"}),
            "ESRCH\nESRCH\nESRCH\nESRCH\nESRCH\nENOENT\nENOENT\n");
  EXPECT_EQ(output_of("kill -KILL $PPID; echo alive") + output_of("echo alive"), "alive\nalive\n");
  EXPECT_FALSE(decoy.exit());
}

TEST_P(Confined, CommandsSignalAndInspectEachOther) {
  Process& first = start(script("echo ready; exec sleep 100"));
  Process& second = start(script("echo ready; exec sleep 100"));
  EXPECT_EQ(output_of(fmt::format("readlink /proc/{0}/cwd; kill {0}; kill -INT -- -{1}",
                                  info(first).inner_pid, info(second).inner_pid)),
            sandbox().project().string() + "\n");
  EXPECT_EQ(first.wait(), (Exit{.signal = SIGTERM}));
  EXPECT_EQ(second.wait(), (Exit{.signal = SIGINT}));
}

TEST_P(Confined, ASignalToAllProcessesStaysInTheSandbox) {
  Process& neighbour = start(script("trap 'exit 7' URG; echo ready; sleep 100 & wait"));
  // The default action of SIGURG is to ignore it, in case this guard ever fails.
  EXPECT_EQ(output_of("trap 'echo also the caller' URG; kill -URG -1"), "");
  EXPECT_EQ(neighbour.wait(), (Exit{.code = 7}));
}

TEST_P(Confined, AProgramHasNoCapabilitiesAndTheSandboxsAccount) {
  EXPECT_EQ(output_of("grep -E 'CapEff|CapPrm|NoNewPrivs' /proc/self/status"),
            "CapPrm:\t0000000000000000\nCapEff:\t0000000000000000\nNoNewPrivs:\t1\n");
  EXPECT_EQ(output_of("id -un; id -gn; getent passwd $(id -u) | cut -d: -f6"),
            "sandbox\nsandbox\n" + sandbox().home().string() + "\n");
}

TEST_P(Confined, TerminalsAndAnonymousFilesWork) {
  EXPECT_EQ(output_of("echo a >/dev/stdout; cat <(echo b); cat /dev/stdin <<<c"), "a\nb\nc\n");
  EXPECT_EQ(run_python({"master, slave = pty.openpty(); open(os.ttyname(slave), 'w').write('x')",
                        "print(os.read(master, 1))",
                        "import ctypes; ctypes.CDLL(None).prctl(4, 0); open('undumpable', 'w')"}),
            "b'x'\n");
  Command command = script("echo typed > $(tty)");
  command.terminal = TerminalSize();
  EXPECT_EQ(processes().run(command).out(), "typed\r\n");
}

// Where the tier landlock differs from the tier namespaces.
class Landlock : public Confined {};
INSTANTIATE_TEST_SUITE_P(Tiers, Landlock, ValuesIn(Settings({Tier::kLandlock})), SettingName);

auto IsLimitation(const std::string& text) {
  return ElementsAre(FieldsAre(Outcome::kUntested, Layer::kHarness, HasSubstr(text), _));
}

TEST_P(Landlock, TheKernelRefusesWhatNoSystemCallNames) {
  const Sandbox neighbour;
  fs::copy_file("/bin/echo", neighbour.project() / "echo");
  EXPECT_THAT(output_of("echo '#!" + (neighbour.project() / "echo").string() +
                        "' > run; chmod +x run; ./run"),
              HasSubstr("Permission denied"));
}

TEST_P(Landlock, ANameThatIsTakenInTmpIsUntested) {
  const Scratch taken;
  EXPECT_THAT(output_of("mkdir " + taken.path().string()), HasSubstr("Permission denied"));
  EXPECT_THAT(processes().teardown().findings, IsLimitation(taken.path()));
  EXPECT_TRUE(fs::exists(taken.path()));
}

TEST_P(Landlock, AFileThatReplacesARemovedOneIsNotRemoved) {
  containment.outside_paths = {outside() / "daemon-*"};
  output_of("cd " + outside().path().string() + "; touch new; mv new lock; rm lock");
  outside().write("new", "of the user");
  outside().write("lock", "of the user");
  EXPECT_THAT(processes().teardown().removed, IsEmpty());
  EXPECT_EQ(outside().read("new") + outside().read("lock"), "of the userof the user");
}

TEST_P(Landlock, AUsersFileInADirectoryOfTheSandboxIsNotRemoved) {
  containment.outside_paths = {outside() / "daemon-*"};
  output_of("cd " + outside().path().string() +
            "; mkdir -p out/locked draft/sub; touch out/locked/own draft/sub/own; "
            "mv draft out/moved; chmod 0 out/locked");
  outside().write("out/of-the-user", "");
  processes().teardown();
  EXPECT_THAT(DescribeTree(outside() / "out"), ElementsAre(HasSubstr("of-the-user")));
}

TEST_P(Landlock, WritingIntoADirectoryThatIsTakenInTmpIsALimitation) {
  const std::string taken = outside().path();
  EXPECT_THAT(output_of("[ -d " + taken + " ] && touch " + taken + "/log"), HasSubstr("No such"));
  EXPECT_THAT(processes().get_tier_limitation(), HasSubstr(taken));
}

TEST_P(Landlock, APortThatAnEarlierScenarioLeftInTimeWaitIsALimitation) {
  const std::string port(Trimmed(
      run_python({"s = create_server(('127.0.0.1', 0)); c = create_connection(s.getsockname())",
                  "s.accept()[0].close(); c.recv(1); print(s.getsockname()[1])"})));
  const std::string address = "('127.0.0.1', " + port + ")";
  // create_server() sets SO_REUSEADDR.
  EXPECT_EQ(run_python({"socket().bind(" + address + ")"}), "EADDRINUSE\n");
  EXPECT_EQ(run_python({"create_server(" + address + ")"}), "");
  EXPECT_THAT(processes().get_tier_limitation(), HasSubstr("port " + port));
}

TEST_P(Landlock, TwoSandboxesUseAFixedPathInTurn) {
  const std::string log = "/tmp/" + sandbox().root().filename().string() + ".log";
  output_of("echo first > " + log);
  Sandbox second_sandbox;
  Processes second(second_sandbox, waiter(), containment);
  Process& writer = second.spawn(script("echo second >> " + log + "; cat " + log));
  // Nothing signals that a call is suspended, so each command that ends is a chance to look.
  while (second.get_tier_limitation().empty() && !writer.exit()) processes().run({{"true"}});
  EXPECT_EQ(output_of("cat " + log), "first\n");
  EXPECT_THAT(processes().teardown().removed, ElementsAre(log));
  writer.wait();
  EXPECT_EQ(writer.out(), "second\n");
  EXPECT_THAT(second.teardown().findings, IsEmpty());
}

TEST_P(Landlock, ADeclaredDirectoryIsSharedButItsEntriesAreNot) {
  const fs::path shared = outside().write("daemon-1/of-the-user", "decoy").parent_path();
  containment.outside_paths = {outside() / "daemon-*"};
  EXPECT_EQ(output_of("mkdir -p " + shared.string() +
                      " && cd $_ && echo own > mine && cat mine; { cat of-*; rm of-*; } 2>&-"),
            "own\n");
  EXPECT_THAT(processes().teardown().removed, ElementsAre(shared / "mine"));
  EXPECT_EQ(ReadFile(shared / "of-the-user"), "decoy");
}

TEST_P(Landlock, AProgramThatIsShownLateRunsOnlyInLaterCommands) {
  const Sandbox neighbour;
  const std::string program = neighbour.project() / "echo";
  fs::copy_file("/bin/echo", program);
  Command command = script("echo ready; read; " + program);
  command.input = Input::kPipe;
  Process& early = start(command);
  processes().show(program);
  EXPECT_EQ(output_of(program + " later"), "later\n");
  early.write("\n");
  EXPECT_FALSE(early.wait().succeeded());
  EXPECT_THAT(processes().teardown().findings, IsLimitation(program));
}

TEST_P(Landlock, APortOfTheHostCannotBeShared) {
  const DecoySocket server(AF_INET, SOCK_STREAM);
  run_python({fmt::format("socket().bind(('', {}))", server.port), "socket().bind(('', 0))"});
  EXPECT_EQ(processes().get_tier_limitation(), "");
  EXPECT_TRUE(processes().is_foreign_port(server.port));
  EXPECT_FALSE(processes().is_foreign_port(std::stoi(start({{stand_in(), "tcp"}}).out())));
  EXPECT_EQ(run_python({fmt::format("socket().bind(('', {}))", server.port)}), "EADDRINUSE\n");
  EXPECT_THAT(processes().teardown().findings, IsEmpty());
  EXPECT_THAT(processes().get_tier_limitation(), HasSubstr(fmt::format("port {}", server.port)));
}

TEST_P(Landlock, SocketsUseOnlyTheLoopbackDevice) {
  EXPECT_EQ(
      run_python({"print(socket().getsockopt(SOL_SOCKET, SO_BINDTODEVICE, 16))",
                  "socket(AF_INET, SOCK_DGRAM, IPPROTO_ICMP)", "socket(AF_PACKET, SOCK_RAW)"}),
      "b'lo\\x00'\nEPROTONOSUPPORT\nEAFNOSUPPORT\n");
}

TEST_P(Landlock, ATerminalOfTheHostCannotBeOpened) {
  const Descriptor master(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_EQ(unlockpt(master.get()), 0);
  EXPECT_EQ(run_python({fmt::format("open('{}', 'r+b', 0)", ptsname(master.get()))}), "ENOENT\n");
}

TEST_P(Landlock, CallsThatWouldBypassTheSupervisorAreUnknown) {
  // io_uring_setup, clone3, openat2 and setxattrat.
  EXPECT_EQ(run_python({"import ctypes; libc = ctypes.CDLL(None, use_errno=True)",
                        "for n in 425, 435, 437, 463: libc.syscall(n, 0, 0, 0, 0, 0, 0); "
                        "print(errno.errorcode[ctypes.get_errno()])"}),
            "ENOSYS\nENOSYS\nENOSYS\nENOSYS\n");
}

TEST_P(Landlock, AProbeForANestedSandboxMattersOnlyOnFailure) {
  output_of("unshare --version");
  EXPECT_EQ(processes().get_tier_limitation(), "");
  EXPECT_THAT(output_of("unshare -Urm true"), HasSubstr("Operation not permitted"));
  EXPECT_THAT(processes().teardown().findings, IsEmpty());
  EXPECT_THAT(processes().get_tier_limitation(), HasSubstr("user namespace"));
}

TEST_P(Landlock, ACommandInANestedSandboxIsUntested) {
  output_of("unshare -Urm touch file");
  EXPECT_THAT(processes().teardown().findings, IsLimitation("unshare, which cannot create"));
}

}  // namespace
}  // namespace qa::test
