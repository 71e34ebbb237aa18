// The forms of what an MCP server sends, as JSON Schemas. From the 2026-07-28 revision on, a
// form whose name begins with "stateless" takes the place of the one without that word.
#pragma once

namespace qa {

inline constexpr const char* kMcpShapes = R"json({
  "text": {"type": "string"},
  "texts": {"type": "array", "items": {"type": "string"}},
  "flag": {"type": "boolean"},
  "number": {"type": "number"},
  "object": {"type": "object"},
  "objects": {"type": "object", "additionalProperties": {"type": "object"}},
  "bytes": {"type": "string", "format": "base64 data"},
  "id": {"type": ["string", "integer"]},
  "meta": {"type": "object", "properties": {"progressToken": {"$ref": "#/id"},
    "io.modelcontextprotocol/related-task":
      {"type": "object", "required": ["taskId"], "properties": {"taskId": {"$ref": "#/text"}}}}},

  "frame": {"type": "object", "required": ["jsonrpc"],
    "properties": {"jsonrpc": {"const": "2.0"}, "id": {"$ref": "#/id"}, "method": {"$ref": "#/text"},
      "params": {"type": "object", "properties": {"_meta": {"$ref": "#/meta"}}},
      "result": {"type": "object", "properties": {"_meta": {"$ref": "#/object"}}},
      "error": {"type": "object", "required": ["code", "message"],
        "properties": {"code": {"type": "integer"}, "message": {"$ref": "#/text"}}}},
    "if": {"required": ["method"]},
    "then": {"propertyNames": {"enum": ["jsonrpc", "id", "method", "params"]}},
    "else": {"if": {"required": ["error"]},
      "then": {"propertyNames": {"enum": ["jsonrpc", "id", "error"]}},
      "else": {"required": ["result", "id"], "propertyNames": {"enum": ["jsonrpc", "id", "result"]}}}},

  "named": {"type": "object", "required": ["name"],
    "properties": {"name": {"$ref": "#/text"}, "title": {"$ref": "#/text"}, "description": {"$ref": "#/text"},
      "icons": {"type": "array", "items": {"type": "object", "required": ["src"],
        "properties": {"src": {"$ref": "#/text"}, "mimeType": {"$ref": "#/text"},
          "sizes": {"$ref": "#/texts"}, "theme": {"enum": ["light", "dark"]}}}}}},
  "annotated": {"properties": {"_meta": {"$ref": "#/object"}, "annotations": {"type": "object", "properties": {
    "audience": {"type": "array", "items": {"enum": ["user", "assistant"]}},
    "priority": {"type": "number", "minimum": 0, "maximum": 1},
    "lastModified": {"type": "string", "format": "ISO time with a zone"}}}}},
  "resource": {"allOf": [{"$ref": "#/named"}, {"$ref": "#/annotated"}], "required": ["uri"],
    "properties": {"uri": {"$ref": "#/text"}, "mimeType": {"$ref": "#/text"}, "size": {"$ref": "#/number"}}},
  "contents": {"type": "object", "required": ["uri"],
    "properties": {"uri": {"$ref": "#/text"}, "mimeType": {"$ref": "#/text"}, "_meta": {"$ref": "#/object"}},
    "anyOf": [{"required": ["text"], "properties": {"text": {"$ref": "#/text"}}},
      {"required": ["blob"], "properties": {"blob": {"$ref": "#/bytes"}}}]},
  "block": {"type": "object", "required": ["type"],
    "properties": {"type": {"enum": ["text", "image", "audio", "resource", "resource_link"]}},
    "allOf": [{"$ref": "#/annotated"},
      {"if": {"properties": {"type": {"const": "text"}}},
       "then": {"required": ["text"], "properties": {"text": {"$ref": "#/text"}}}},
      {"if": {"properties": {"type": {"enum": ["image", "audio"]}}},
       "then": {"required": ["data", "mimeType"],
         "properties": {"data": {"$ref": "#/bytes"}, "mimeType": {"$ref": "#/text"}}}},
      {"if": {"properties": {"type": {"const": "resource"}}},
       "then": {"required": ["resource"], "properties": {"resource": {"$ref": "#/contents"}}}},
      {"if": {"properties": {"type": {"const": "resource_link"}}}, "then": {"$ref": "#/resource"}}]},

  "result": {"type": "object", "properties": {"_meta": {"$ref": "#/meta"}}},
  "stateless result": {"type": "object", "required": ["resultType"],
    "properties": {"resultType": {"enum": ["complete", "input_required"]}}},
  "request for input": {"anyOf": [
    {"required": ["inputRequests"], "properties": {"inputRequests": {"type": "object", "minProperties": 1}}},
    {"required": ["requestState"], "properties": {"requestState": {"$ref": "#/text"}}}]},
  "cacheable": {"required": ["ttlMs", "cacheScope"],
    "properties": {"ttlMs": {"type": "integer", "minimum": 0}, "cacheScope": {"enum": ["public", "private"]}}},
  "page": {"properties": {"nextCursor": {"$ref": "#/text"}}},
  "empty": {"propertyNames": {"enum": ["_meta", "resultType"]}},
  "result of ping": {"$ref": "#/empty"},
  "result of logging/setLevel": {"$ref": "#/empty"},
  "result of resources/subscribe": {"$ref": "#/empty"},
  "result of resources/unsubscribe": {"$ref": "#/empty"},

  "changing": {"type": "object", "properties": {"listChanged": {"$ref": "#/flag"}}},
  "server": {"required": ["capabilities"], "properties": {"instructions": {"$ref": "#/text"},
    "capabilities": {"type": "object", "properties": {
      "experimental": {"$ref": "#/objects"}, "extensions": {"$ref": "#/objects"},
      "logging": {"$ref": "#/object"}, "completions": {"$ref": "#/object"},
      "prompts": {"$ref": "#/changing"}, "tools": {"$ref": "#/changing"},
      "resources": {"$ref": "#/changing", "properties": {"subscribe": {"$ref": "#/flag"}}}}}}},
  "result of initialize": {"$ref": "#/server", "required": ["protocolVersion", "serverInfo"], "properties": {
    "protocolVersion": {"enum": ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"]},
    "serverInfo": {"$ref": "#/named", "required": ["version"],
      "properties": {"version": {"$ref": "#/text"}, "websiteUrl": {"$ref": "#/text"}}},
    "capabilities": {"properties": {"tasks": {"type": "object", "properties": {
      "list": {"$ref": "#/object"}, "cancel": {"$ref": "#/object"},
      "requests": {"type": "object", "properties": {
        "tools": {"type": "object", "properties": {"call": {"$ref": "#/object"}}}}}}}}}}},
  "result of server/discover": {"$ref": "#/server", "required": ["supportedVersions"],
    "properties": {"supportedVersions": {"$ref": "#/texts"}}},

  "tool": {"$ref": "#/named", "required": ["inputSchema"], "properties": {"_meta": {"$ref": "#/object"},
    "annotations": {"type": "object", "properties": {"title": {"$ref": "#/text"},
      "readOnlyHint": {"$ref": "#/flag"}, "destructiveHint": {"$ref": "#/flag"},
      "idempotentHint": {"$ref": "#/flag"}, "openWorldHint": {"$ref": "#/flag"}}}}},
  "of an object": {"type": "object", "required": ["type"], "properties": {"type": {"const": "object"}}},
  "of members": {"$ref": "#/of an object", "properties": {"required": {"$ref": "#/texts"},
    "properties": {"type": "object", "additionalProperties": {"type": ["object", "array"]}}}},
  "any schema": {"type": "object", "properties": {"$schema": {"$ref": "#/text"}}},
  "result of tools/list": {"$ref": "#/page", "required": ["tools"], "properties": {"tools": {"type": "array",
    "items": {"$ref": "#/tool", "properties": {
      "inputSchema": {"$ref": "#/of members"}, "outputSchema": {"$ref": "#/of members"},
      "execution": {"type": "object",
        "properties": {"taskSupport": {"enum": ["required", "optional", "forbidden"]}}}}}}}},
  "stateless result of tools/list": {"allOf": [{"$ref": "#/page"}, {"$ref": "#/cacheable"}], "required": ["tools"],
    "properties": {"tools": {"type": "array", "items": {"$ref": "#/tool", "properties": {
      "inputSchema": {"allOf": [{"$ref": "#/of an object"}, {"$ref": "#/any schema"}]},
      "outputSchema": {"$ref": "#/any schema"}}}}}},
  "output": {"properties": {"content": {"type": "array", "items": {"$ref": "#/block"}}, "isError": {"$ref": "#/flag"}}},
  "result of tools/call": {"$ref": "#/output", "properties": {"structuredContent": {"$ref": "#/object"}},
    "dependentRequired": {"task": ["content"], "inputRequests": ["content"], "requestState": ["content"]}},
  "stateless result of tools/call": {"$ref": "#/output", "required": ["content"]},

  "result of tasks/get": {"type": "object", "required": ["taskId", "status", "ttl", "createdAt", "lastUpdatedAt"],
    "properties": {"taskId": {"$ref": "#/text"}, "ttl": {"type": ["number", "null"]},
      "status": {"enum": ["working", "input_required", "completed", "failed", "cancelled"]},
      "createdAt": {"$ref": "#/text"}, "lastUpdatedAt": {"$ref": "#/text"},
      "pollInterval": {"$ref": "#/number"}, "statusMessage": {"$ref": "#/text"}}},
  "result of tasks/cancel": {"$ref": "#/result of tasks~1get"},
  "result of tasks/list": {"$ref": "#/page", "required": ["tasks"],
    "properties": {"tasks": {"type": "array", "items": {"$ref": "#/result of tasks~1get"}}}},
  "result of tasks/result": {"$ref": "#/result of tools~1call"},
  "new task": {"properties": {"task": {"$ref": "#/result of tasks~1get"}}},

  "result of resources/list": {"$ref": "#/page", "required": ["resources"],
    "properties": {"resources": {"type": "array", "items": {"$ref": "#/resource"}}}},
  "result of resources/templates/list": {"$ref": "#/page", "required": ["resourceTemplates"],
    "properties": {"resourceTemplates": {"type": "array", "items": {
      "allOf": [{"$ref": "#/named"}, {"$ref": "#/annotated"}], "required": ["uriTemplate"],
      "properties": {"uriTemplate": {"$ref": "#/text"}, "mimeType": {"$ref": "#/text"}}}}}},
  "result of resources/read": {"required": ["contents"],
    "properties": {"contents": {"type": "array", "items": {"$ref": "#/contents"}}}},
  "result of prompts/list": {"$ref": "#/page", "required": ["prompts"], "properties": {"prompts": {"type": "array",
    "items": {"$ref": "#/named", "properties": {"_meta": {"$ref": "#/object"},
      "arguments": {"type": "array", "items": {"type": "object", "required": ["name"], "properties": {
        "name": {"$ref": "#/text"}, "description": {"$ref": "#/text"}, "required": {"$ref": "#/flag"}}}}}}}}},
  "result of prompts/get": {"required": ["messages"], "properties": {"description": {"$ref": "#/text"},
    "messages": {"type": "array", "items": {"type": "object", "required": ["role", "content"],
      "properties": {"role": {"enum": ["user", "assistant"]}, "content": {"$ref": "#/block"}}}}}},
  "result of completion/complete": {"required": ["completion"], "properties": {"completion": {"type": "object",
    "required": ["values"], "properties": {"values": {"$ref": "#/texts", "maxItems": 100},
      "total": {"type": "integer"}, "hasMore": {"$ref": "#/flag"}}}}},
  "stateless result of resources/list": {"allOf": [{"$ref": "#/result of resources~1list"}, {"$ref": "#/cacheable"}]},
  "stateless result of resources/templates/list": {"allOf": [{"$ref": "#/result of resources~1templates~1list"}, {"$ref": "#/cacheable"}]},
  "stateless result of resources/read": {"allOf": [{"$ref": "#/result of resources~1read"}, {"$ref": "#/cacheable"}]},
  "stateless result of prompts/list": {"allOf": [{"$ref": "#/result of prompts~1list"}, {"$ref": "#/cacheable"}]}
})json";

}  // namespace qa
