#include "yaml/document.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <sstream>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "base/pattern.h"
#include "base/text.h"

namespace qa::yaml {
namespace {

// The file's text, for the checks that need more than the parser tells.
class Source {
 public:
  Source(const std::string& text, const std::filesystem::path& file)
      : file_(std::make_shared<std::string>(file)) {
    if (text.find('\0') != std::string::npos)
      refuse(1, "it is not UTF-8; UTF-16, perhaps. Save it as UTF-8");
    text_ = Pattern("^\uFEFF|\r\n?").replace_all(text, [](const Match& match) {
      return match.text().starts_with('\r') ? "\n" : "";
    });
    std::istringstream in(text_);
    for (std::string line; getline(in, line);) {
      lines_.push_back(line);
      if (Json::parse(Dump(line)) != line)
        refuse(std::ssize(lines_), "it is not UTF-8. Save it as UTF-8");
    }
  }

  const std::string& text() const { return text_; }
  Node node(Node::Kind kind, std::ptrdiff_t line) const {
    return {kind, file_, static_cast<int>(line)};
  }
  [[noreturn]] void refuse(std::ptrdiff_t line, const std::string& cause) const {
    node(Node::Kind::kNull, line).refuse(cause);
  }

  // Without the anchor and the tag that may come first.
  std::string_view from(const YAML::Mark& mark) const {
    static const Pattern kProperties(R"(^(?:[&!][^\s,\]}]*\s*)*)");
    const std::string_view rest =
        std::string_view(text_).substr(std::min<std::size_t>(mark.pos, text_.size()));
    return rest.substr(kProperties.find(rest).value_or(Match{{""}}).groups.front().size());
  }

  // Whether "---" is at `mark`, or "..." precedes it.
  bool has_document_marker(const YAML::Mark& mark) const {
    if (mark.column == 0 && from(mark).starts_with("---")) return true;
    for (auto index = std::min<std::size_t>(mark.line, lines_.size()); index-- > 0;) {
      const std::string_view line = Trimmed(lines_[index]);
      if (!line.empty() && !line.starts_with('#')) return lines_[index].starts_with("...");
    }
    return false;
  }

  // Lines count from 1.
  void check_indentation(std::ptrdiff_t first, std::ptrdiff_t last) const {
    static const Pattern kOdd(R"(^ *(?:(\t)|\x{A0})\s*[^\s#])");
    for (auto line = std::max<std::ptrdiff_t>(first, 1); line <= std::min(last, std::ssize(lines_));
         ++line) {
      if (const std::optional<Match> odd = kOdd.find(lines_[line - 1]))
        refuse(line, fmt::format("it is indented with a {}; YAML takes only plain blanks",
                                 odd->has(1) ? "tab" : "no-break space"));
    }
  }

  [[noreturn]] void explain(const YAML::Exception& error) const {
    const std::ptrdiff_t line = std::clamp<std::ptrdiff_t>(
        error.mark.line + 1, 1, std::max<std::ptrdiff_t>(1, std::ssize(lines_)));
    check_indentation(line, line);
    const auto holds = [&](const char* part) {
      return !lines_.empty() && lines_[line - 1].find(part) != std::string::npos;
    };
    const char* hint = text_.starts_with("```") ? "Remove the lines of ``` around it"
                       : text_.find(":\u00A0") != std::string::npos
                           ? "A colon is followed by a no-break space; type a plain blank"
                       : holds("${") ? "A ${placeholder} inside brackets or braces needs quotes"
                                     : "Text that holds \": \" or starts with a sign needs quotes";
    refuse(line, fmt::format("this is not YAML: {}. {}", error.msg, hint));
  }

 private:
  std::shared_ptr<const std::string> file_;
  std::string text_;
  std::vector<std::string> lines_;
};

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const Source& source) : source_(source) {}

  // Call after the last document.
  std::vector<Node> take_documents() {
    check_lines_up_to(std::numeric_limits<int>::max());
    return std::move(documents_);
  }

  // The parser also starts a document at any token that cannot continue the previous one.
  void OnDocumentStart(const YAML::Mark& mark) override {
    const bool is_first = document_offset_ < 0;
    if (!is_first && (mark.pos == document_offset_ || !source_.has_document_marker(mark))) {
      source_.refuse(mark.line + 1,
                     "this does not continue the document above; check its indentation and "
                     "brackets, or start a new document with ---");
    }
    document_offset_ = mark.pos;
  }

  void OnDocumentEnd() override { anchors_.clear(); }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    static const Pattern kWritten(R"(^(null|Null|NULL|~)(?:[\s,\]}:]|$))");
    Node node = begin(Node::Kind::kNull, mark);
    const std::optional<Match> written = kWritten.find(source_.from(mark));
    if (!written && !open_.empty()) {
      source_.check_indentation(node.line + 1, node.line + 1);  // The value may follow a tab.
      const Open& parent = open_.back();
      if (!parent.key) node.refuse("an entry is empty");
      parent.key->refuse(fmt::format(
          "{} has no value. If it is a part of the text before it, put that text in quotes",
          Dump(parent.key->scalar)));
    }
    node.scalar = written ? written->value() : "";
    add({std::move(node)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = begin(tag == "?" ? Node::Kind::kPlain : Node::Kind::kQuoted, mark);
    if (tag != "tag:yaml.org,2002:str") check_tag(node, tag);
    node.scalar = value;
    check_scalar(node, source_.from(mark));
    in_text_ = node.kind == Node::Kind::kQuoted;
    add({std::move(node), 1, value.size()}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Node here = begin(Node::Kind::kNull, mark);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) here.refuse("an alias stands inside its own anchor");
    count(here, found->second.nodes - 1, found->second.bytes, found->second.height);
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::kList, mark, tag, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::kMap, mark, tag, anchor);
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Tree {
    Node node;
    std::size_t nodes = 1;
    std::size_t bytes = 0;
    std::size_t height = 1;
  };

  struct Open {
    Tree tree;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;  // Awaits its value.
    std::map<std::string, int> lines_of_keys;
    std::optional<std::size_t> merge_index;  // Of the child whose key is <<.
  };

  static void check_tag(const Node& node, const std::string& tag) {
    if (tag != "?" && tag != "!")
      node.refuse(fmt::format("{} is read as a YAML tag; put text that starts with ! in quotes",
                              Dump(tag)));
  }

  static void check_scalar(const Node& node, std::string_view source) {
    static const Pattern kClosed(R"(^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^"']))");
    static const Pattern kCutShort(R"(^[ \t]+#[^\s#])");
    static const Pattern kCurly("(?s)“.*”|‘.*’");
    if (!source.empty() && !kClosed.find(source))
      node.refuse("the quote that opens here is never closed");
    if (node.kind != Node::Kind::kPlain) return;
    if (kCurly.match(node.scalar))
      node.refuse("these quotes are curly, and would be part of the text; use \" or '");
    if (source.starts_with(node.scalar) && kCutShort.find(source.substr(node.scalar.size())))
      node.refuse(
          "the # would cut this text short; put it in quotes, or a blank after the # of a comment");
  }

  // The lines after a quoted or block scalar are its own, and may start with a tab.
  void check_lines_up_to(std::ptrdiff_t line) {
    source_.check_indentation(std::exchange(in_text_, false) ? line : checked_ + 1, line);
    checked_ = std::max(checked_, line);
  }

  Node begin(Node::Kind kind, const YAML::Mark& mark) {
    check_lines_up_to(mark.line + 1);
    Node node = source_.node(kind, mark.line + 1);
    count(node, 1, 0, 1);
    return node;
  }

  void count(const Node& at, std::size_t nodes, std::size_t bytes, std::size_t height) {
    nodes_ += nodes;
    repeated_bytes_ += bytes;
    if (nodes_ > kMostNodes || repeated_bytes_ > kLargestDocument) {
      at.refuse(fmt::format("with its aliases, the file has more than {} values or {} MiB",
                            kMostNodes, kLargestDocument >> 20));
    }
    if (open_.size() + height > kDeepestNesting)
      at.refuse(fmt::format("values nest deeper than {}", kDeepestNesting));
  }

  void open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag,
            YAML::anchor_t anchor) {
    Node node = begin(kind, mark);
    check_tag(node, tag);
    open_.push_back({{std::move(node)}, anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    resolve_merge_key(done);
    add(std::move(done.tree), done.anchor);
  }

  // The map's own keys override merged ones, and an earlier merged map overrides a later one. A
  // merged member keeps the line on which it is written.
  static void resolve_merge_key(Open& map) {
    if (!map.merge_index) return;
    std::vector<Node>& members = map.tree.node.children;
    const auto position = members.begin() + static_cast<std::ptrdiff_t>(*map.merge_index);
    const Node& value = *position;
    std::vector<Node> merged;
    for (const Node& source :
         value.kind == Node::Kind::kList ? std::span(value.children) : std::span(&value, 1)) {
      if (source.kind != Node::Kind::kMap)
        value.refuse("the value of << must be a map or a list of maps, such as *defaults");
      for (const Node& member : source.children) {
        if (map.lines_of_keys.emplace(member.key, member.line).second) merged.push_back(member);
      }
    }
    members.insert(members.erase(position), std::make_move_iterator(merged.begin()),
                   std::make_move_iterator(merged.end()));
  }

  void add(Tree tree, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = tree;
    if (open_.empty()) {
      if (tree.node.kind != Node::Kind::kNull) documents_.push_back(std::move(tree.node));
      return;
    }
    Open& parent = open_.back();
    parent.tree.nodes += tree.nodes;
    parent.tree.bytes += tree.bytes;
    parent.tree.height = std::max(parent.tree.height, tree.height + 1);
    if (parent.tree.node.kind == Node::Kind::kMap && !parent.key)
      return add_key(std::move(tree.node), parent);
    tree.node.key = parent.key ? parent.key->scalar : "";
    if (parent.key) tree.node.line = parent.key->line;
    parent.key.reset();
    parent.tree.node.children.push_back(std::move(tree.node));
  }

  static void add_key(Node key, Open& map) {
    if (key.kind == Node::Kind::kList || key.kind == Node::Kind::kMap)
      key.refuse("a key must be text; put it in quotes");
    if (key.kind == Node::Kind::kPlain && key.scalar == "<<")
      map.merge_index = map.tree.node.children.size();
    const auto [earlier, added] = map.lines_of_keys.emplace(key.scalar, key.line);
    if (!added)
      key.refuse(fmt::format("the key {} is given twice; it is on line {} too", Dump(key.scalar),
                             earlier->second));
    map.key = std::move(key);
  }

  const Source& source_;
  std::vector<Node> documents_;
  int document_offset_ = -1;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Tree> anchors_;
  std::size_t nodes_ = 0;
  std::size_t repeated_bytes_ = 0;
  std::ptrdiff_t checked_ = 0;
  bool in_text_ = false;
};

}  // namespace

std::vector<Node> ParseDocuments(const std::string& text, const std::filesystem::path& file) {
  const Source source(text, file);
  std::istringstream in(source.text());
  TreeBuilder builder(source);
  try {
    YAML::Parser parser(in);
    for (bool has_more = true; has_more;) has_more = parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    source.explain(error);
  }
  std::vector<Node> documents = builder.take_documents();
  if (documents.empty()) source.refuse(1, "the file is empty");
  return documents;
}

}  // namespace qa::yaml
