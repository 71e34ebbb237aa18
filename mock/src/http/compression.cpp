#include "http/compression.h"

#include <zlib.h>
#include <zstd.h>

#include <fmt/core.h>

#include "base/text.h"
#include "qa/mock/json.h"

namespace qa::mock {
namespace {

constexpr std::size_t kUnpackedAtOnce = 64 << 10;

// These two stop once `plain` is past the limit, and return whether all was unpacked.
bool Inflate(std::string& packed, std::string& plain, std::size_t max_bytes) {
  constexpr int kEitherHeader = 32;
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(packed.data()),
                     .avail_in = static_cast<uInt>(packed.size())};
  int state = inflateInit2(&stream, MAX_WBITS + kEitherHeader);
  while (state == Z_OK && plain.size() <= max_bytes) {
    plain.resize(plain.size() + kUnpackedAtOnce);
    stream.next_out = reinterpret_cast<Bytef*>(&plain[plain.size() - kUnpackedAtOnce]);
    stream.avail_out = kUnpackedAtOnce;
    state = inflate(&stream, Z_NO_FLUSH);
    plain.resize(plain.size() - stream.avail_out);
    if (state == Z_STREAM_END && stream.avail_in > 0) state = inflateReset(&stream);
  }
  inflateEnd(&stream);
  return state == Z_STREAM_END;
}

bool UnpackZstd(const std::string& packed, std::string& plain, std::size_t max_bytes) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  ZSTD_inBuffer input = {packed.data(), packed.size(), 0};
  while (plain.size() <= max_bytes) {
    plain.resize(plain.size() + kUnpackedAtOnce);
    ZSTD_outBuffer output = {plain.data(), plain.size(), plain.size() - kUnpackedAtOnce};
    const std::size_t wanted = ZSTD_decompressStream(context.get(), &output, &input);
    plain.resize(output.pos);
    if (ZSTD_isError(wanted) != 0) return false;
    if (input.pos == input.size && (wanted == 0 || output.pos < output.size)) return wanted == 0;
  }
  return false;
}

}  // namespace

void Decompress(HttpRequest& request, std::size_t max_bytes) {
  const auto header = request.headers.extract("content-encoding");
  const std::string coding = header ? LowerCase(header.mapped()) : "";
  if (coding.empty() || coding == "identity") return;
  const auto refuse = [&](int status, std::string reason) {
    request.refusal = status;
    request.reason = std::move(reason);
  };
  if (coding != "gzip" && coding != "x-gzip" && coding != "deflate" && coding != "zstd") {
    return refuse(415, fmt::format("the encoding {} is none of gzip, deflate and zstd",
                                   Dump(Excerpt(coding))));
  }
  std::string plain;
  const bool whole = coding == "zstd" ? UnpackZstd(request.body, plain, max_bytes)
                                      : Inflate(request.body, plain, max_bytes);
  if (plain.size() > max_bytes) {
    return refuse(413,
                  fmt::format("the unpacked body is larger than the limit of {} bytes", max_bytes));
  }
  if (!whole) return refuse(400, fmt::format("the body is not valid {}", coding));
  request.body = std::move(plain);
}

}  // namespace qa::mock
