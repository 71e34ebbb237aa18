#include "process/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <span>
#include <sstream>

namespace qa {
namespace {

constexpr std::size_t kMostDescriptors = 4;

// The first part of a message: the size of the rest, and the descriptors.
struct Envelope {
  std::size_t size = 0;
  iovec data{&size, sizeof size};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostDescriptors * sizeof(int))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};

  void enclose(const std::vector<Descriptor>& descriptors) {
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(descriptors.size() * sizeof(int));
    header.msg_controllen = descriptors.empty() ? 0 : rights->cmsg_len;
    auto* next = reinterpret_cast<int*>(CMSG_DATA(rights));
    for (const Descriptor& descriptor : descriptors) *next++ = descriptor.get();
  }

  std::vector<Descriptor> enclosed() {
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    if (rights == nullptr) return {};
    const std::span numbers(reinterpret_cast<const int*>(CMSG_DATA(rights)),
                            (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    return {numbers.begin(), numbers.end()};
  }
};

// Calls `transfer`, which is send or recv, until all of `bytes` is done.
template <typename Transfer>
bool TransferAll(Transfer transfer, int channel, std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t done =
        TEMP_FAILURE_RETRY(transfer(channel, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (done <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(done));
  }
  return true;
}

}  // namespace

std::string KeeperMessage::get(const std::string& name) const {
  const auto field = fields.find(name);
  return field == fields.end() ? "" : field->second;
}

std::vector<std::string> KeeperMessage::all(const std::string& name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : fields) {
    if (key == name) values.push_back(value);
  }
  return values;
}

bool SendMessage(int channel, const KeeperMessage& message) {
  std::string body;
  for (const auto& [name, value] : message.fields) {
    body.append(name).append(1, '\0').append(value).append(1, '\0');
  }
  Envelope envelope{body.size()};
  envelope.enclose(message.descriptors);
  return TEMP_FAILURE_RETRY(sendmsg(channel, &envelope.header, MSG_NOSIGNAL)) > 0 &&
         TransferAll(send, channel, body);
}

std::optional<KeeperMessage> ReceiveMessage(int channel) {
  Envelope envelope;
  if (TEMP_FAILURE_RETRY(recvmsg(channel, &envelope.header, MSG_CMSG_CLOEXEC)) !=
      sizeof envelope.size) {
    return std::nullopt;
  }
  KeeperMessage message{.descriptors = envelope.enclosed()};
  std::string body(envelope.size, '\0');
  if (!TransferAll(recv, channel, body)) return std::nullopt;
  if ((envelope.header.msg_flags & MSG_CTRUNC) != 0) {
    return KeeperMessage{{{"error", "cannot receive a descriptor: too many open files"}}};
  }
  std::istringstream texts(body);
  for (std::string name, value; getline(texts, name, '\0') && getline(texts, value, '\0');) {
    message.fields.emplace(name, value);
  }
  return message;
}

}  // namespace qa
