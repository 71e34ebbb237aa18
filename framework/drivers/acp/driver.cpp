#include "base/schema.h"
#include "drivers/acp/acp.h"
#include "drivers/command/command.h"
#include "schemas/acp-driver.schema.h"

namespace qa::acp {
namespace {

class AcpDriver : public Driver {
 public:
  Features features(const Json& options) const override {
    static const JsonSchema kSchema(Json::parse(kAcpDriverSchema));
    if (const std::string misfit = kSchema.misfit(options, "/driver_options"); !misfit.empty())
      throw InputError(misfit);
    std::ignore = Updates("", options);
    std::ignore = one_shot_->features(At(options, "/one_shot"));
    using enum Feature;
    return {kResume, kThreads, kInterrupt, kFork, kApproval, kMcpServers};
  }

  std::unique_ptr<Protocol> open(const Link& link) const override {
    if (link.kind == Link::Kind::kConversation) return Speak(link);
    return one_shot_->open({link.kind, At(link.options, "/one_shot"), link.project});
  }

 private:
  const std::shared_ptr<const Driver> one_shot_ = command::MakeDriver();
};

}  // namespace

std::shared_ptr<const Driver> MakeDriver() { return std::make_shared<AcpDriver>(); }

}  // namespace qa::acp
