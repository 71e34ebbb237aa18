#include "drivers/codex/codex.h"

namespace qa::codex {
namespace {

class CodexDriver : public Driver {
 public:
  Features features(const Json& options) const override {
    if (!options.empty()) throw InputError("at /driver_options: the driver \"codex\" has none");
    using enum Feature;
    return {kResume,    kTranscripts, kThreads,  kHistory, kSteer,        kFollowUp,
            kInterrupt, kFork,        kApproval, kRename,  kSharedThreads};
  }

  std::unique_ptr<Protocol> open(const Link& link) const override {
    return link.kind == Link::Kind::kOneShot ? ReadExec() : SpeakAppServer(link.project);
  }

  StoredTranscripts read_transcripts(const std::filesystem::path& store) const override {
    return ReadJsonLinesStore(store, ReadRollout);
  }
};

}  // namespace

std::shared_ptr<const Driver> MakeDriver() { return std::make_shared<CodexDriver>(); }

bool ItemFailed(const Json& item) {
  const auto is_bad_exit = [&](const char* pointer) {
    return At(item, pointer).is_number() && At(item, pointer) != 0;
  };
  const std::string status = TextAt(item, "/status");
  return (!status.empty() && status != "completed") || is_bad_exit("/exit_code") ||
         is_bad_exit("/exitCode") || At(item, "/result/isError") == true;
}

}  // namespace qa::codex
