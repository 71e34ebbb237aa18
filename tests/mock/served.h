// A provider in this process, and requests to it over loopback.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/files.h"
#include "qa/mock/provider.h"

namespace qa::mock {

inline constexpr const char* kChatPath = "/v1/chat/completions";
inline constexpr const char* kResponsesPath = "/v1/responses";
inline constexpr const char* kAnthropicPath = "/v1/messages";
inline constexpr const char* kGeminiPath = "/v1beta/models/m:generateContent";

struct Answer {
  int status = 0;
  Json body;
};

// Returns the connection, without waiting for the answer.
Descriptor Send(const Provider& provider, const std::string& path, const std::string& body,
                const std::string& method = "POST");

class Served : public testing::Test {
 protected:
  Answer ask(const std::string& path, const std::string& body, const std::string& method = "POST");
  // The reply's text, or the error's.
  std::string chat(const std::string& prompt);
  // What the provider made of this body.
  Request read(const std::string& path, const std::string& body);
  std::vector<Blame> blames() const;

  Provider provider_;
};

}  // namespace qa::mock
