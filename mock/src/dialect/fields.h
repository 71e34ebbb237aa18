// What the dialects share: reading JSON that may lack anything, and cutting content into deltas.
#pragma once

#include <cstdint>
#include <span>

#include "script/step.h"

namespace qa::mock {

// Each gives an empty value if the member is absent or of another type.
const Json& Field(const Json& object, std::string_view key);
const std::string& StringField(const Json& object, std::string_view key);
const Json::array_t& ArrayField(const Json& object, std::string_view key);

// For Gemini, which takes each member in either spelling, and a lone object for a list of one.
const Json& EitherField(const Json& object, std::string_view camel, std::string_view snake);
std::span<const Json> AsList(const Json& value);

// Throws InputError unless the member is an array of objects.
const Json::array_t& RequiredObjects(const Json& object, std::string_view key);

// Content is a string, or a list of parts whose texts are joined by line breaks.
std::string TextOf(const Json& content);
void AppendLine(std::string& text, std::string_view line);

// Arguments travel as JSON inside a string. What is not a JSON object stays a string.
Json ArgumentsFrom(const std::string& text);
std::string ArgumentsText(const ToolCall& call);

// Takes over those of the two counts that `usage` has.
void ReadUsage(const Json& usage, std::string_view input, std::string_view output, Reply& reply);
// Within the limits of a script file; 0 if it is no number.
int TokenCount(const Json& number);

// Up to two pieces, cut between characters, so that a client has to assemble them.
std::vector<std::string_view> Halves(std::string_view text);

std::int64_t UnixTime();

}  // namespace qa::mock
