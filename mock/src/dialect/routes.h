// What is served at which path, whatever prefix the base URL has, and in which dialect.
#pragma once

#include "dialect/codec.h"

namespace qa::mock {

struct Route {
  enum class Service { kNone, kGenerate, kCompact, kCountTokens, kModels };

  Service service = Service::kNone;
  Dialect dialect = Dialect::kOpenAiChat;  // For Service::kNone, a guess: errors need a shape.
  std::string model;                       // If the path names one.
  bool stream = false;                     // If the path asks for it.
};

Route RouteOf(std::string_view target, const std::map<std::string, std::string>& headers);
const Codec& CodecFor(Dialect dialect);
// The query can hold a key.
std::string_view WithoutQuery(std::string_view target);
// "HEAD /api/hello". Throws InputError.
std::string ProbeOf(const std::string& method, const std::string& path);
Framing FramingOf(const Request& request);

// Completes a request whose dialect and path are set. Throws InputError.
void ReadRequest(const Route& route, const Json& body, Request& request);
// Gives a call of a namespaced tool the name that the dialect knows it by.
void SpellFor(Dialect dialect, ToolCall& call);

}  // namespace qa::mock
