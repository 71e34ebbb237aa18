// What a model does to reach a conversation in another process of the same agent. Needs "peers".
//
//   const Peers peers(target());
//   sender.then(peers.list()).then(peers.send(text)).then(Say("sent"));
//
// An immutable value.
#pragma once

#include <string>
#include <vector>

#include "qa/target.h"

namespace qa {

class Peers {
 public:
  explicit Peers(Target target) : target_(std::move(target)) {}

  // "list_peers". Read its result with listed().
  mock::Step list() const { return target_.call("list_peers"); }
  // "message_peer": wakes an idle peer, and waits for the end of a busy one's turn. Without a name
  // it goes to the peer that was listed last.
  mock::Step send(const std::string& text) const {
    return target_.call("message_peer", {{"text", text}});
  }
  mock::Step send_to(const std::string& peer, const std::string& text) const {
    return target_.call("message_peer", {{"peer", peer}, {"text", text}});
  }
  // "urge_peer": joins the running turn of the peer that was listed last.
  mock::Step urge(const std::string& text) const {
    return target_.call("urge_peer", {{"text", text}});
  }

  // The names of the other conversations in the last request's listings, by the capture "peer".
  std::vector<std::string> listed(const mock::Conversation& conversation) const {
    return target_.captured("peer", conversation.last_request());
  }

 private:
  Target target_;
};

}  // namespace qa
