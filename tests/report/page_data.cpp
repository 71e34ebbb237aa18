#include "report/page_data.h"

#include <zlib.h>

#include <openssl/evp.h>

#include "report/event_reader.h"

namespace qa::test {
namespace {

std::vector<std::string> ElementTexts(const std::string& page, const std::string& opening) {
  std::vector<std::string> texts;
  for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos;) {
    at = page.find('>', at) + 1;
    texts.push_back(page.substr(at, page.find('<', at) - at));
  }
  return texts;
}

std::string Inflated(const std::string& base64) {
  const std::vector<unsigned char> letters(base64.begin(), base64.end());
  std::vector<Bytef> deflated(letters.size());
  EVP_DecodeBlock(deflated.data(), letters.data(), static_cast<int>(letters.size()));
  std::vector<Bytef> text(std::size_t{1} << 20);
  uLongf size = text.size();
  if (uncompress(text.data(), &size, deflated.data(), deflated.size()) != Z_OK)
    throw HarnessError("a block of the page does not inflate");
  return {text.data(), text.data() + size};
}

void Resolve(Json& value, const std::vector<Json>& shelf) {
  if (!value.is_structured()) return;
  for (Json& part : value) {
    if (part.is_string() && part.get<std::string>().starts_with('\x01'))
      part = shelf.at(std::stoul(part.get<std::string>().substr(1)));
    Resolve(part, shelf);
  }
}

}  // namespace

Json PageData(const std::string& page) {
  std::vector<Json> shelf;
  for (const std::string& block : ElementTexts(page, "<script type=\"text/plain\"")) {
    const std::string text = Inflated(block);
    for (const std::string_view line : report::LinesOf(text)) shelf.push_back(Json::parse(line));
  }
  const auto take = [&](Json& number) {
    number = shelf.at(number);
    Resolve(number, shelf);
  };
  Json overview = Json::parse(ElementTexts(page, "<script type=\"application/json\"").at(0));
  take(overview["grid"]);
  for (Json& scenario : overview["grid"]["scenarios"]) {
    for (Json& attempt : scenario["attempts"]) {
      for (const char* part : {"record", "trace"}) {
        if (attempt.contains(part)) take(attempt[part]);
      }
    }
  }
  return overview;
}

}  // namespace qa::test
