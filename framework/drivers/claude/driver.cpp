#include "drivers/claude/claude.h"

namespace qa::claude {
namespace {

class ClaudeDriver : public Driver {
 public:
  Features features(const Json& options) const override {
    if (!options.empty()) throw InputError("at /driver_options: the driver \"claude\" has none");
    using enum Feature;
    return {kResume,    kTranscripts, kThreads,  kSteer,     kFollowUp,
            kInterrupt, kFork,        kApproval, kMcpServers};
  }

  std::unique_ptr<Protocol> open(const Link& link) const override {
    if (link.kind == Link::Kind::kConversation) return SpeakStreamJson(link);
    return std::make_unique<Stream>();
  }

  StoredTranscripts read_transcripts(const std::filesystem::path& store) const override {
    return ReadJsonLinesStore(store, ReadSessionFile);
  }
};

}  // namespace

std::shared_ptr<const Driver> MakeDriver() { return std::make_shared<ClaudeDriver>(); }

bool IsFromModel(const Json& message) { return TextAt(message, "/model") != "<synthetic>"; }

}  // namespace qa::claude
