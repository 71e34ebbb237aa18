#include "report/shelf.h"

#include <zlib.h>

#include <algorithm>
#include <vector>

#include <fmt/core.h>
#include <openssl/evp.h>

namespace qa::report {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
constexpr std::size_t kSmallestShelvedPart = 400;
// A string that starts with it stands for the value of the number that follows.
constexpr char kReferenceMark = '\x01';

std::string DeflatedInBase64(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::vector<Bytef> deflated(size);
  if (compress(deflated.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) !=
      Z_OK) {
    throw HarnessError("cannot compress the page's data");
  }
  std::vector<unsigned char> letters(size / 3 * 4 + 5);
  const int length = EVP_EncodeBlock(letters.data(), deflated.data(), static_cast<int>(size));
  return {letters.begin(), letters.begin() + length};
}

// Most need no escape, and Dump() takes long to set up.
std::string Quoted(const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  });
  return plain ? '"' + text + '"' : Dump(text);
}

}  // namespace

std::size_t Shelf::add(const Json& value) { return keep(text_of(value)); }

std::string Shelf::text_of(const Json& value) {
  if (value.is_string()) return Quoted(value.get_ref<const std::string&>());
  if (!value.is_structured()) return Dump(value);
  std::string text = value.is_array() ? "[" : "{";
  for (auto member = value.begin(); member != value.end(); ++member) {
    if (text.size() > 1) text += ',';
    if (value.is_object()) text.append(Quoted(member.key())) += ':';
    append(*member, text);
  }
  return text += value.is_array() ? ']' : '}';
}

// A string that looks like a reference gets a number too: what has one is taken as it is.
void Shelf::append(const Json& part, std::string& text) {
  std::string own = text_of(part);
  const bool mistakable =
      part.is_string() && part.get_ref<const std::string&>().starts_with(kReferenceMark);
  text += own.size() < kSmallestShelvedPart && !mistakable
              ? own
              : Dump(kReferenceMark + std::to_string(keep(std::move(own))));
}

std::size_t Shelf::keep(std::string text) {
  const auto [entry, is_new] = numbers_.emplace(std::move(text), numbers_.size());
  if (is_new) block_.append(entry->first) += '\n';
  if (block_.size() >= kBlockBytes) close_block();
  return entry->second;
}

void Shelf::close_block() {
  if (block_.empty()) return;
  elements_ += fmt::format("<script type=\"text/plain\" data-first=\"{}\">{}</script>\n",
                           first_in_block_, DeflatedInBase64(block_));
  first_in_block_ = numbers_.size();
  block_.clear();
}

}  // namespace qa::report
