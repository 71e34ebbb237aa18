#pragma once

#include "http/server.h"

namespace qa::mock {

// Undoes a Content-Encoding of gzip, deflate or zstd, and removes that header. Sets the request's
// refusal if it is another, if the body is damaged, or if that grows past `max_bytes`.
void Decompress(HttpRequest& request, std::size_t max_bytes);

}  // namespace qa::mock
