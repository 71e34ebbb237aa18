// How the test process and its keeper talk: each request on a Unix socket gets one reply, which
// has an "error" if the request failed. Descriptors are in brackets.
//
//   start   tier, root, [owner's pidfd]                             ->  pid, network, [pidfd]
//                                                                       or refused
//   view    show*, hide*, private*, folder*, link*, target* (one for each link), outside*  ->
//   spawn   argument*, variable*, directory, network, terminal?,
//           [stdin, stdout, stderr, pipe for the wait status]       ->  pid, [pidfd]
//   socket                                                          ->  [TCP socket]
//   port    port                                                    ->  foreign?
//   open    path                                                    ->  [O_PATH] or errno
//   idle    [pipe to close once no process is left]?                ->  idle?
//   limitations                                                     ->  fatal?, recoverable?
//   freeze                                                          ->
//   finish                                                          ->  removed*
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace qa {

// The keeper's end of the socket.
inline constexpr int kKeeperChannel = 3;
// Raise it with any change above.
inline constexpr const char* kKeeperProtocol = "--protocol=3";

struct KeeperMessage {
  std::multimap<std::string, std::string> fields;  // No text may hold a NUL.
  std::vector<Descriptor> descriptors;

  bool has(const std::string& name) const { return fields.contains(name); }
  // Empty if there is none.
  std::string get(const std::string& name) const;
  std::vector<std::string> all(const std::string& name) const;
};

// False if the other side has gone.
[[nodiscard]] bool SendMessage(int channel, const KeeperMessage& message);
// Empty if the other side has gone, or the socket's timeout has passed.
std::optional<KeeperMessage> ReceiveMessage(int channel);

}  // namespace qa
