#include "agent/warm_caches.h"

#include <unistd.h>

#include <functional>

#include "target/description.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// Entries for files inside a sandbox never match again, so a store that has grown is started anew.
constexpr int kMostLinkedFiles = 6000;
constexpr int kMostCopiedFiles = 200;

struct Cache {
  fs::path stored;
  fs::path in_sandbox;
  bool linked = false;
};

using Carry = std::function<void(const fs::path& from, const fs::path& to)>;

void ForEachCache(const Agent& agent, const fs::path& store,
                  const std::function<void(const Cache&)>& visit) {
  if (store.empty()) return;
  const Target::Description& target = agent.target().description();
  const fs::path own =
      store / (target.install.empty() ? target.name : target.install.filename().string());
  for (const auto& [name, cache] : agent.target().spec().caches) {
    try {
      visit({own / name, agent.expand(cache.path).get<std::string>(), cache.link});
    } catch (const fs::filesystem_error&) {
      continue;  // Not there yet, read-only, or being replaced by another run.
    }
  }
}

// Calls `carry` for each regular file, with its counterpart below `to`, and returns their number.
int MirrorFiles(const fs::path& from, const fs::path& to, const Carry& carry) {
  int count = 0;
  fs::directory_iterator entries(from);
  fs::create_directories(to);
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_symlink()) continue;
    const fs::path counterpart = to / entry.path().filename();
    if (entry.is_directory()) count += MirrorFiles(entry, counterpart, carry);
    if (!entry.is_regular_file()) continue;
    carry(entry, counterpart);
    ++count;
  }
  return count;
}

}  // namespace

void SeedCaches(const Agent& agent, const fs::path& store) {
  ForEachCache(agent, store, [&](const Cache& cache) {
    const int count =
        MirrorFiles(cache.stored, cache.in_sandbox, [&](const fs::path& file, const fs::path& to) {
          fs::copy(file, to,
                   cache.linked ? fs::copy_options::create_symlinks : fs::copy_options::none);
        });
    if (cache.linked) agent.processes().show(cache.stored);
    if (count > (cache.linked ? kMostLinkedFiles : kMostCopiedFiles)) fs::remove_all(cache.stored);
  });
}

void HarvestCaches(const Agent& agent, const fs::path& store) {
  const fs::path draft = store / ("draft-" + std::to_string(getpid()));
  ForEachCache(agent, store, [&](const Cache& cache) {
    MirrorFiles(cache.in_sandbox, cache.stored, [&](const fs::path& file, const fs::path& to) {
      fs::copy_file(file, draft, fs::copy_options::overwrite_existing);
      fs::rename(draft, to);
    });
  });
}

}  // namespace qa
