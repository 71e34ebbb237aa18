#include "drivers/pi/pi.h"

namespace qa::pi {
namespace {

class PiDriver : public Driver {
 public:
  Features features(const Json& options) const override {
    for (const auto& option : options.items()) {
      if (option.key() == "turn_end" && option.value().is_object()) continue;
      throw InputError(
          R"(at /driver_options: the driver "pi" has only "turn_end", an object with the members )"
          "of the event that ends a turn");
    }
    using enum Feature;
    return {kResume,   kTranscripts, kThreads, kHistory, kSteer,
            kFollowUp, kInterrupt,   kFork,    kApproval};
  }

  std::unique_ptr<Protocol> open(const Link& link) const override {
    if (link.kind == Link::Kind::kConversation) return SpeakRpc(link.options);
    return std::make_unique<Events>(link.options);
  }

  StoredTranscripts read_transcripts(const std::filesystem::path& store) const override {
    return ReadJsonLinesStore(store, ReadSessionFile);
  }
};

}  // namespace

std::shared_ptr<const Driver> MakeDriver() { return std::make_shared<PiDriver>(); }

std::string CallId(const Json& id) {
  std::string text = TextAt(id, "");
  // "CALL|ITEM", and "CALL|ITEM/1" for a call that a script made.
  const std::size_t bar = text.find('|');
  if (bar == std::string::npos) return text;
  return text.substr(0, bar) + text.substr(std::min(text.find('/', bar), text.size()));
}

}  // namespace qa::pi
