// What a recorded answer depends on. A cassette holds each of these as AsRecorded() gives it.
#pragma once

#include "qa/mock/cassette.h"
#include "qa/mock/redactor.h"

namespace qa::mock {

// {"model", "tools": {name: schema}}, and "tool_choice" unless the model is free.
Json Fingerprint(const Request& request);
// The last user message before the model's first reply.
std::string Opening(const Request& request);
// Each other thing that the user said, and a digest of each image.
Json OtherPrompts(const Request& request, const RelayPatterns& relayed);
// How often the model has spoken.
int ReplyCount(const Request& request);

// Masked and normalised. A text with a mask ends in a check, too short to give the secret away.
Json AsRecorded(const Json& value, const Aliases& aliases, const Redactor& redactor);
// Whether a cassette holds this. A mask stands for what was masked, or for a secret of this run.
bool IsRecordOf(const Json& recorded, const Json& now, const Aliases& aliases);
// "tools added: a, b; tools changed: c". Empty if there are none.
std::string FingerprintChanges(const Json& recorded, const Json& now, const Aliases& aliases);

}  // namespace qa::mock
