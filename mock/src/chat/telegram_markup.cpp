#include "chat/telegram_markup.h"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"
#include "chat/telegram_types.h"

namespace qa::mock::telegram {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Clients look for these words, and then send the text again without markup.
[[noreturn]] void CannotParse(const std::string& cause) {
  throw Error{400, "Bad Request: can't parse entities: " + cause};
}

[[noreturn]] void Unclosed(std::size_t at) {
  CannotParse(fmt::format("Can't find end of the entity starting at byte offset {}", at));
}

// An ampersand that begins no known entity is ordinary text. Only the length of the result counts.
std::string WithoutEntities(std::string_view text) {
  static const Pattern kEntity(R"(&(?:lt|gt|amp|quot|#(\d{1,7})|#x([[:xdigit:]]{1,6}));)");
  return kEntity.replace_all(text, [](const Match& entity) {
    const int code = entity.has(1)   ? std::stoi(entity.text(1))
                     : entity.has(2) ? std::stoi(entity.text(2), nullptr, 16)
                                     : 0;
    return code > 0xFFFF ? "??" : "?";
  });
}

std::string WithoutHtml(std::string_view text) {
  static const Pattern kTag(R"(^<(/?)([^\s>]*)(?:"[^"]*"|'[^']*'|[^>])*>)");
  static const std::set<std::string> kKnown = {
      "a", "b",    "blockquote", "code",   "del",      "em",         "i",       "ins", "pre",
      "s", "span", "strike",     "strong", "tg-emoji", "tg-spoiler", "tg-time", "u"};
  std::string plain;
  std::vector<std::string> open;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = std::min(text.find('<', at), text.size());
    plain += WithoutEntities(text.substr(at, start - at));
    if (start == text.size()) break;
    const std::optional<Match> tag = kTag.find(text.substr(start));
    if (!tag) CannotParse(fmt::format("Unclosed start tag at byte offset {}", start));
    const std::string name = LowerCase(tag->text(2));
    if (tag->text(1).empty()) {
      if (!kKnown.contains(name))
        CannotParse(fmt::format("Unsupported start tag \"{}\" at byte offset {}", name, start));
      if (name == "span" && tag->text().find("tg-spoiler") == kNowhere) {
        CannotParse(
            fmt::format(R"(Tag "span" must have class "tg-spoiler" at byte offset {})", start));
      }
      open.push_back(name);
    } else if (open.empty() || (!name.empty() && open.back() != name)) {
      CannotParse(fmt::format("{} end tag at byte offset {}",
                              open.empty() ? "Unexpected" : "Unmatched", start));
    } else {
      open.pop_back();
    }
    at = start + tag->groups.front().size();
  }
  if (!open.empty())
    CannotParse(fmt::format("Can't find end tag corresponding to start tag \"{}\"", open.back()));
  return plain;
}

// The first line of a block of code names its language, if it is one word.
std::size_t LanguageLength(std::string_view code) {
  const std::size_t end = code.find_first_of(" \t\r\n`");
  return end != kNowhere && code[end] != '`' ? end + (code[end] == '\n' ? 1 : 0) : 0;
}

// Entities do not nest, and nothing is escaped inside one.
std::string WithoutFirstMarkdown(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto is_marker = [&](std::size_t index) {
      return index < text.size() && std::string_view("_*`[").find(text[index]) != kNowhere;
    };
    if (!is_marker(at)) {
      plain += text[text[at] == '\\' && is_marker(at + 1) ? ++at : at];
      continue;
    }
    const std::string_view marker = text.substr(at, text.substr(at).starts_with("```") ? 3 : 1);
    const std::size_t from =
        at + marker.size() + (marker.size() == 3 ? LanguageLength(text.substr(at + 3)) : 0);
    const std::size_t end = text.find(marker == "[" ? "]" : marker, from);
    if (end == kNowhere) Unclosed(at);
    plain += text.substr(from, end - from);
    at = end + marker.size() - 1;
    if (marker == "[" && text.substr(end).starts_with("]("))
      at = std::min(text.find(')', end), text.size());
  }
  return plain;
}

class MarkdownV2 {
 public:
  explicit MarkdownV2(std::string_view text) : text_(text) {}

  std::string plain() {
    while (at_ < text_.size()) advance();
    if (!open_.empty()) Unclosed(open_.back().second);
    return plain_;
  }

 private:
  bool take(std::string_view marker) {
    if (!text_.substr(at_).starts_with(marker)) return false;
    at_ += marker.size();
    return true;
  }

  bool take_escape() {
    if (text_[at_] != '\\' || at_ + 1 == text_.size() ||
        static_cast<unsigned char>(text_[at_ + 1]) > '~')
      return false;
    plain_ += text_[at_ + 1];
    at_ += 2;
    return true;
  }

  void skip_address(std::size_t start) {
    for (; at_ < text_.size() && text_[at_] != ')'; ++at_) at_ += text_[at_] == '\\' ? 1 : 0;
    if (at_++ >= text_.size()) Unclosed(start);
  }

  bool take_closing() {
    const std::size_t start = at_;
    if (open_.empty() || (open_.back().first == "_" && text_.substr(at_).starts_with("__")) ||
        !take(open_.back().first))
      return false;
    if (open_.back().first == "]" && take("(")) skip_address(start);
    open_.pop_back();
    return true;
  }

  // A quotation begins with a line, and one that can be expanded ends its last line with "||".
  bool take_quotation() {
    if ((plain_.empty() || plain_.back() == '\n') && take(">")) {
      quoting_ = true;
      return true;
    }
    const std::string_view rest = text_.substr(at_, 3);
    return quoting_ && (rest == "||" || rest == "||\n") && take("||");
  }

  bool take_opening() {
    const std::size_t start = at_;
    for (const std::string_view marker : {"```", "`", "__", "_", "*", "~", "||", "![", "["}) {
      if (!take(marker)) continue;
      if (marker == "```") at_ += LanguageLength(text_.substr(at_));
      open_.emplace_back(marker.ends_with('[') ? "]" : marker, start);
      return true;
    }
    return false;
  }

  void advance() {
    if (take_escape() || take_closing()) return;
    const bool in_code = !open_.empty() && open_.back().first.starts_with('`');
    if (!in_code && (take_quotation() || take_opening())) return;
    const char letter = text_[at_++];
    if (std::string_view(in_code ? "`" : "]()>#+-=|{}.!").find(letter) != kNowhere) {
      CannotParse(fmt::format(
          "Character '{}' is reserved and must be escaped with the preceding '\\'", letter));
    }
    quoting_ = quoting_ && letter != '\n';
    plain_ += letter;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::string plain_;
  std::vector<std::pair<std::string_view, std::size_t>> open_;  // What closes each, and its start.
  bool quoting_ = false;
};

}  // namespace

std::string WithoutMarkup(std::string_view text, std::string_view mode) {
  const std::string lower = LowerCase(mode);
  if (lower.empty() || lower == "none") return std::string(text);
  if (lower == "html") return WithoutHtml(text);
  if (lower == "markdown") return WithoutFirstMarkdown(text);
  if (lower == "markdownv2") return MarkdownV2(text).plain();
  throw Error{400, "Bad Request: unsupported parse_mode"};
}

}  // namespace qa::mock::telegram
