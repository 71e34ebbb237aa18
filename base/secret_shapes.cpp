#include "base/secret_shapes.h"

#include "base/password_syntax.h"
#include "base/pattern.h"

namespace qa {

std::vector<std::string> FindSecretsBySyntax(std::string_view text) {
  static const Pattern kShaped(
      R"((?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$))"
      R"(|\b(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza)[\w-]{16,})"
      R"(|\bA[KS]IA[A-Z0-9]{16}\b|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)");
  static const Pattern kCredential(
      R"(\b(?:Bearer|Basic|(?i:authorization): *\w+) +([\w.~+/-]{12,}=*))");
  std::vector<std::string> secrets;
  for (const Pattern* pattern : {&kShaped, &kCredential}) {
    for (const Match& match : pattern->find_all(text)) secrets.push_back(match.value());
  }
  for (const auto& [value, context] : FindPasswords(text)) {
    const bool is_short = value.size() < mock::Redactor::kShortestSecret;
    secrets.emplace_back(is_short ? context : value);
  }
  return secrets;
}

void LearnSecrets(const std::string& text, mock::Redactor& redactor) {
  // A declaration may have a type before its value.
  static const Pattern kAssigned(
      R"re(([A-Za-z][\w-]*)["']? *(?:: *[\w.<>\[\]]+ *=|[=:]) *(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"',;$(){}][^\s"',;(){}]*)))re");
  static const Pattern kFlag(R"(--([a-z][\w-]*) +([^\s"'$-]\S*))");
  static const Pattern kTypeOrWord(R"([^=]*: *[A-Za-z_.<>\[\]]+)");
  for (const std::string& secret : FindSecretsBySyntax(text)) redactor.add_secret(secret);
  for (const Pattern* pattern : {&kAssigned, &kFlag}) {
    for (const Match& match : pattern->find_all(text)) {
      if (!kTypeOrWord.match(match.groups.front()))
        redactor.add_variable(match.text(1), match.text(2) + match.text(3) + match.text(4));
    }
  }
}

}  // namespace qa
