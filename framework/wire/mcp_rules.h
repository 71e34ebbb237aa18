// What the official MCP SDK for TypeScript refuses of a server. Agents use both of its generations,
// so what either refuses is refused here. Each *Fault() returns the reason, or an empty string.
//
// A `request` is the whole frame that the server answered. It says which revision applies.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "qa/mock/json.h"

namespace qa {

// The last revision that opens with "initialize", and the first in which each request stands alone.
inline constexpr const char* kMcpHandshakeRevision = "2025-11-25";
inline constexpr const char* kMcpStatelessRevision = "2026-07-28";
// In the "_meta" of a request's params, from the stateless revision on.
inline constexpr const char* kMcpRevisionKey = "io.modelcontextprotocol/protocolVersion";

// Whether `frame` is meant as JSON-RPC, well-formed or not, unlike a line of a log.
bool IsJsonRpc(const Json& frame);
// The message for a server that wrote any other `text` to stdout. Mask its secrets first.
std::string DescribeInvalidStdout(std::string_view text);

// Of the JSON-RPC envelope. The SDK drops such a frame and reads on, so it does harm only where it
// was meant as a request or a response.
std::string McpFrameFault(const Json& frame);

// Of the "result" of any request: initialize, server/discover, a page of tools/list, tools/call,
// and those of resources, prompts and tasks. A client that only probes with server/discover goes on
// to initialize after a fault.
std::string McpResultFault(const Json& request, const Json& result);

// Of a tool's result against the outputSchema of `tool`, an entry of tools/list. A task that was
// only begun and a request for input have none. Parts of the schema that could not be applied are
// added to `unchecked`.
std::string McpOutputFault(const Json& tool, const Json& request, const Json& result,
                           std::set<std::string>* unchecked = nullptr);

}  // namespace qa
