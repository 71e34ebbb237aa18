#include "process/keeper/landlock/confinement.h"

#include <linux/capability.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <filesystem>
#include <future>
#include <mutex>
#include <thread>

#include "process/keeper/landlock/ruleset.h"
#include "process/keeper/landlock/seccomp_filter.h"
#include "process/keeper/landlock/syscall_table.h"
#include "process/keeper/namespaces.h"

namespace qa::keeper {
namespace {

// SECCOMP_IOCTL_NOTIF_SET_FLAGS with SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP. From Linux 6.6 on, the
// caller and the supervisor then run on one processor, which is several times faster.
void RequestSynchronousWakeUp(const Descriptor& listener) {
  ioctl(listener.get(), SECCOMP_IOW(4, __u64), 1UL);
}

// With no_new_privs, even root's programs cannot regain them.
void DropCapabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  Require(syscall(SYS_capset, &header, none.data()) == 0, "drop capabilities");
}

}  // namespace

struct Confinement::Guards {
  explicit Guards(const std::string& sandbox) : files(sandbox, limitations) {}

  std::mutex mutex;  // Protects the other members.
  Limitations limitations;
  FileGuard files;
  NetworkGuard network{files, limitations};
};

// One Landlock ruleset with its seccomp filter. Both apply to a launcher thread, whose children
// inherit them. Landlock lets only processes of one domain inspect each other, so commands share a
// domain for as long as the view stays the same.
class Confinement::Domain : public std::enable_shared_from_this<Domain> {
 public:
  Domain(std::shared_ptr<Guards> guards, Grants grants, bool has_host_network)
      : guards_(std::move(guards)),
        grants_(std::move(grants)),
        has_host_network_(has_host_network) {}

  bool matches(const Grants& grants, bool has_host_network) const {
    return has_host_network == has_host_network_ && grants == grants_;
  }

  void start() {
    const Descriptor ruleset = CreateRuleset(grants_);
    std::thread(&Domain::run_tasks, shared_from_this()).detach();
    listener_ = Descriptor(run_on_launcher([&] {
      Descriptor listener = InstallSeccompFilter();
      if (!listener) ThrowErrno("cannot install a seccomp listener");
      EnforceRuleset(ruleset);
      return listener.release();
    }));
    RequestSynchronousWakeUp(listener_);
    std::thread(&Domain::supervise, shared_from_this()).detach();
  }

  template <typename Function>
  int run_on_launcher(Function function) {
    std::packaged_task<int()> task(function);
    std::future<int> result = task.get_future();
    {
      const std::scoped_lock lock(task_mutex_);
      task_ = std::move(task);
    }
    task_changed_.notify_one();
    return result.get();
  }

 private:
  // It never ends, since that would send its children their PR_SET_PDEATHSIG signal.
  void run_tasks() {
    std::unique_lock lock(task_mutex_);
    while (true) {
      task_changed_.wait(lock, [&] { return task_.valid(); });
      std::exchange(task_, {})();
    }
  }

  void supervise() {
    while (true) {
      seccomp_notif notification{};
      if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &notification) == 0) {
        respond(notification);
      } else if (errno != ENOENT && errno != EINTR) {
        return;
      }
    }
  }

  void respond(const seccomp_notif& notification) {
    Response response = evaluate(Syscall(notification));
    if (response.action == Response::Action::kRetry) {
      std::thread(&Domain::retry, shared_from_this(), notification, std::move(response.descriptor))
          .detach();
    } else {
      SendResponse(listener_.get(), notification.id, response);
    }
  }

  // The scenario's timeout bounds the wait.
  void retry(seccomp_notif notification, const Descriptor& event) {
    pollfd source{event.get(), POLLIN};
    poll(&source, 1, -1);
    if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &notification.id) == 0) {
      respond(notification);
    }
  }

  Response evaluate(const Syscall& call) {
    const auto supervised =
        std::ranges::find(GetSupervisedSyscalls(), call.number(), &SupervisedSyscall::number);
    const std::scoped_lock lock(guards_->mutex);
    try {
      return supervised->evaluate(
          {guards_->files, guards_->network, guards_->limitations, grants_, has_host_network_},
          call);
    } catch (const SyscallError& invalid) {
      return Response::Return(invalid.error);
    } catch (const std::exception& error) {
      guards_->limitations.add_fatal(std::string("its supervisor failed: ") + error.what());
      return Response::Return(EIO);
    }
  }

  const std::shared_ptr<Guards> guards_;
  const Grants grants_;
  const bool has_host_network_;
  Descriptor listener_;
  std::mutex task_mutex_;
  std::condition_variable task_changed_;
  std::packaged_task<int()> task_;
};

Confinement::Confinement(const std::string& sandbox) {
  RequireLandlock();
  DropCapabilities();
  RequireSupervision();
  try {
    FindReceivingSockets(Protocol::kTcp, {});
  } catch (const std::exception& error) {
    throw Refusal(error.what());
  }
  guards_ = std::make_shared<Guards>(sandbox);
}

void Confinement::change_view(const KeeperMessage& request) {
  const std::scoped_lock lock(guards_->mutex);
  guards_->files.change_view(request);
}

int Confinement::launch(const Program& program, bool has_host_network) {
  std::unique_lock lock(guards_->mutex);
  guards_->files.allow_terminal(program.streams[0]);
  Grants grants = guards_->files.list_grants();
  lock.unlock();
  auto domain = std::ranges::find_if(
      domains_, [&](const auto& existing) { return existing->matches(grants, has_host_network); });
  if (domain == domains_.end()) {
    auto created = std::make_shared<Domain>(guards_, std::move(grants), has_host_network);
    created->start();
    domain = domains_.insert(domain, std::move(created));
  }
  return (*domain)->run_on_launcher([&] { return Launch(program); });
}

Descriptor Confinement::create_tcp_socket() {
  const std::scoped_lock lock(guards_->mutex);
  Descriptor created = guards_->network.create_socket(AF_INET, SOCK_STREAM);
  if (!created) ThrowErrno("cannot create a socket");
  return created;
}

bool Confinement::allows_connection(const std::string& path) {
  std::error_code missing;
  const std::string real = std::filesystem::canonical(path, missing);
  const std::scoped_lock lock(guards_->mutex);
  errno = missing ? missing.value() : guards_->files.check_connect(real).error;
  return errno == 0;
}

bool Confinement::has_foreign_listener(int port) {
  const std::scoped_lock lock(guards_->mutex);
  return guards_->network.has_foreign_listener(port);
}

void Confinement::append_limitations(KeeperMessage& reply) {
  const std::scoped_lock lock(guards_->mutex);
  guards_->limitations.append_to(reply);
}

std::vector<std::string> Confinement::remove_shared_entries() {
  const std::scoped_lock lock(guards_->mutex);
  return guards_->files.remove_shared_entries();
}

}  // namespace qa::keeper
