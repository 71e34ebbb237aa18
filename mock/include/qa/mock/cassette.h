// A real provider behind the mock, and recordings of what it answered; see docs/cassettes.md.
// Link QaLanes::mock_files. In a scenario, use qa/live.h instead.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "qa/mock/provider.h"
#include "qa/mock/redactor.h"

namespace qa::mock {

struct Upstream {
  // http or https. A request's path is added to it, less a leading /v1 if it names a version.
  std::string url;
  std::string api_key;  // Sent in the dialect's own header, in place of the agent's.
  std::string model;    // Asked for in place of the agent's, if set.
  std::chrono::milliseconds timeout = std::chrono::minutes(5);  // For each exchange.

  // From QA_LIVE_URL, QA_LIVE_API_KEY and QA_LIVE_MODEL; `url` is empty if the first is unset.
  static Upstream FromEnvironment();
  // The URL without its user, password and query, which may hold credentials.
  std::string public_url() const;
};

// Passes the request to the upstream, and its answer back. An upstream that cannot be reached, or
// answers with anything but a reply or HTTP 400, is a violation that blames the outside. Throws
// InputError on a bad URL.
Step Forward(const Upstream& upstream);

// Texts that differ from run to run, by a name that does not, such as {"root", "/tmp/qa-x1y2"}.
// UUIDs and runs of 12 or more hex digits need no entry.
using Aliases = std::map<std::string, std::string>;

// Patterns whose first group is something that the user said, inside a system entry.
using RelayPatterns = std::vector<std::string>;

// Forwards each request that no earlier conversation of the provider takes, and keeps the answers.
class Recorder {
 public:
  // What `known_secrets` masks at the time of an exchange is masked too. It must outlive the
  // provider.
  Recorder(Provider& provider, const Upstream& upstream, Aliases aliases = {},
           RelayPatterns relayed = {}, const Redactor* known_secrets = nullptr);

  int exchanges() const;
  // Throws InputError unless `file` is absent, empty or a cassette.
  static void CheckReplaceable(const std::filesystem::path& file);
  // Checks that, replaces the file at once, and makes its folder. Secrets are masked. Throws
  // InputError.
  void save(const std::filesystem::path& file) const;

 private:
  struct Tape;
  std::shared_ptr<Tape> tape_;
};

// Answers from the cassette each request that no earlier conversation takes. A request with
// another model, other tools or other prompts than was recorded is an inconclusive
// violation, whose message ends with `cure`. Throws InputError if the file is no cassette.
void Replay(Provider& provider, const std::filesystem::path& file, const std::string& cure,
            const Aliases& aliases = {}, const RelayPatterns& relayed = {});

}  // namespace qa::mock
