// What OpenAI Responses keeps, so that a later request can refer to it. For one thread.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>

#include "dialect/codec.h"

namespace qa::mock {

class Conversation;

struct StoredResponse {
  const Conversation* conversation = nullptr;
  std::vector<Message> messages;  // The whole history, and then the reply.
  bool whole = true;              // Else the history began with something that we do not have.
  Json output;                    // The reply's items.
  std::vector<std::string> keys;
  std::size_t bytes = 0;
};

class StoredResponses {
 public:
  // What a request says of the provider's store.
  struct Link {
    std::shared_ptr<const StoredResponse>
        earlier;        // The response that it continues, if we have that.
    bool whole = true;  // It refers to nothing that we do not have.
    bool stores = true;
    std::string conversation;  // Its id.
  };

  // Also puts each item that we have in the place of a reference to it.
  Link resolve(Json& body) const;
  void add(const Link& link, const Turn& turn, const Conversation& conversation);

  // False only if we are sure that there never was such a response.
  bool may_have(const std::string& response_id) const;
  // The id of the item after this one in its response; empty if that is not known.
  std::string follower_of(const std::string& item_id) const;

 private:
  std::shared_ptr<const StoredResponse> find(const std::string& key) const;

  // By the id of the response, of each of its items, and of its conversation.
  std::map<std::string, std::shared_ptr<const StoredResponse>> by_key_;
  std::deque<std::shared_ptr<const StoredResponse>> oldest_first_;
  std::size_t bytes_ = 0;
  bool has_forgotten_ = false;
};

}  // namespace qa::mock
