#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "gates/artifact.h"
#include "qa/gates.h"

namespace qa {
namespace {

constexpr std::array kDocsAndFixtures = {
    "*.md",  "*.mdx",  "*.markdown", "*.rst",     "*.adoc",         "readme",    "changelog",
    "doc/*", "docs/*", "fixtures/*", "fixture/*", "__fixtures__/*", "testdata/*"};
constexpr int kDeepestArchive = 4;

// A glob may start at any folder of the path.
bool MatchesFromAnyFolder(const std::string& glob, const std::string& path) {
  return fnmatch(("*/" + glob).c_str(), ("/" + path).c_str(), FNM_CASEFOLD | FNM_LEADING_DIR) == 0;
}

bool IsWordLetter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

std::size_t FindWord(std::string_view text, std::string_view word) {
  std::size_t at = text.find(word);
  for (; at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    // In a bundle's strings, the n of \n is no part of the word after it.
    const bool after_escape = at > 1 && text[at - 2] == '\\';
    const bool joined_left =
        at > 0 && IsWordLetter(text[at - 1]) && IsWordLetter(word.front()) && !after_escape;
    const bool joined_right =
        end < text.size() && IsWordLetter(text[end]) && IsWordLetter(word.back());
    if (!joined_left && !joined_right) break;
  }
  return at;
}

class Search {
 public:
  explicit Search(const AbsenceGate& gate) : gate_(gate) {}

  void look_in(const std::filesystem::path& root) {
    const std::filesystem::path top = (root / "").lexically_normal().parent_path();
    const bool holds_files =
        std::filesystem::is_directory(root) || gates::IsArchiveName(root.native());
    // The folders above an absolute path say where the project is, not what its files are.
    const std::filesystem::path judged = top.is_absolute() ? top.filename() : top;
    const int before = files_;
    gates::VisitArtifact(root, {".git", "node_modules"}, [&](const gates::ArtifactFile& file) {
      const auto below = [&](const std::filesystem::path& start) {
        return (holds_files ? start / file.path : start).lexically_normal();
      };
      look_at(file, below(top), is_exempt(below(judged)), 0);
    });
    if (files_ == before) throw HarnessError(root.string() + ": it holds no file to search");
  }

  GateReceipt receipt() const {
    return {"absent",
            findings_,
            {{"names", gate_.names}, {"files", files_}, {"docs_and_fixtures", listed_}}};
  }

 private:
  bool is_exempt(const std::string& path) const {
    const auto matches = [&](std::string glob) {
      if (glob.starts_with("./")) glob.erase(0, 2);
      return MatchesFromAnyFolder(glob.ends_with('/') ? glob + "*" : glob, path);
    };
    const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
    // The defaults name files by their last part only: a folder "changelog" may hold sources.
    const auto is_default = [&](const std::string& glob) {
      return glob.ends_with("/*") ? matches(glob)
                                  : fnmatch(glob.c_str(), name.data(), FNM_CASEFOLD) == 0;
    };
    return std::ranges::any_of(kDocsAndFixtures, is_default) ||
           std::ranges::any_of(gate_.exempt, matches);
  }

  void look_at(const gates::ArtifactFile& file, const std::string& shown, bool exempt, int depth) {
    ++files_;
    if (!exempt && gates::IsArchiveName(file.path) && !file.content.starts_with("link to ")) {
      if (depth == kDeepestArchive) throw InputError(shown + ": archives are nested too deeply");
      gates::VisitArchive({shown, file.content}, [&](const gates::ArtifactFile& inner) {
        look_at(inner, shown + "/" + inner.path, is_exempt(inner.path), depth + 1);
      });
    }
    std::string text = file.content;
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) std::erase(text, '\0');
    for (const std::string& name : gate_.names) {
      std::string place;
      if (const std::size_t at = FindWord(text, name); at != std::string::npos) {
        place = fmt::format("{}:{}", shown, std::ranges::count(text.substr(0, at), '\n') + 1);
      } else if (FindWord(file.path, name) != std::string::npos) {
        place = "the path " + shown;
      } else {
        continue;
      }
      (exempt ? listed_ : findings_)
          .push_back({"present", shown, fmt::format("{} still has {}", place, Dump(name))});
    }
  }

  const AbsenceGate& gate_;
  int files_ = 0;
  std::vector<GateFinding> findings_;
  std::vector<GateFinding> listed_;
};

}  // namespace

GateReceipt CheckAbsent(const AbsenceGate& gate) {
  if (gate.names.empty() || std::ranges::count(gate.names, "") > 0) {
    throw InputError("give at least one retired name, and no empty one");
  }
  if (gate.paths.empty()) throw InputError("give at least one folder, archive or file to search");
  Search search(gate);
  for (const std::filesystem::path& path : gate.paths) search.look_in(path);
  return search.receipt();
}

}  // namespace qa
