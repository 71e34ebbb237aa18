#include "base/config_secrets.h"

#include <algorithm>

#include "base/credentials.h"
#include "base/password_syntax.h"
#include "base/pattern.h"
#include "base/secret_names.h"
#include "base/secret_shapes.h"
#include "base/text.h"
#include "qa/mock/redactor.h"

namespace qa {
namespace {

// As written, and as the usual parsers read it.
std::vector<std::string> ListValueForms(std::string_view written) {
  static const Pattern kQuoted(R"re((?s)(?:"(.*)"|'(.*)'|`(.*)`))re");
  static const Pattern kEscape(R"(\\(.))");
  static const Pattern kComment(R"([ \t]+[#;].*)");
  if (const std::optional<Match> quoted = kQuoted.match(written)) {
    const std::string value = quoted->text(1) + quoted->text(2) + quoted->text(3);
    return {value, kEscape.replace_all(value, [](const Match& escape) {
              return escape.text(1) == "n" ? "\n" : escape.text(1);
            })};
  }
  const std::string value(Trimmed(kComment.replace_all(written, [](const Match&) { return ""; })));
  return {value, value.substr(0, value.find('#'))};
}

bool IsSecretSetting(std::string_view name, std::string_view value) {
  static const Pattern kDescribesASecret(
      R"((?i).*(?:issuer|audience|strategy|scopes?|region|same_?site|expir\w*|ttl|lifetime|timeout|prefix|driver|store|policy|version))");
  const bool is_structure = value.starts_with('{') || value.starts_with('[') || value == "null";
  return !(is_structure && value.size() < mock::Redactor::kShortestSecret) &&
         mock::IsSecretValue(name, value) && !kDescribesASecret.match(name);
}

void AddRandomWords(std::string_view value, std::vector<std::string>& secrets) {
  static const Pattern kLongWord("[A-Za-z0-9]{20,}");
  static const Pattern kMixed(R"(\d[A-Za-z]+\d)");
  if (value.starts_with('/') || value.starts_with("./")) return;
  for (const Match& word : kLongWord.find_all(value)) {
    if (!kMixed.find(word.groups.front())) continue;
    secrets.push_back(word.text());
    if (value.find("://") == value.npos) secrets.emplace_back(value);
  }
}

void AddSettingSecrets(std::string_view name, std::string_view written, RandomValues random_values,
                       std::vector<std::string>& secrets) {
  for (const std::string& value : ListValueForms(written)) {
    if (IsValueReference(value)) continue;
    std::ranges::move(mock::SecretsInside(value), std::back_inserter(secrets));
    if (IsSecretSetting(name, value)) {
      secrets.push_back(value);
    } else if (random_values == RandomValues::kAreSecrets) {
      AddRandomWords(value, secrets);
    }
  }
}

}  // namespace

std::vector<std::string> ExtractConfigSecrets(const std::string& text, RandomValues random_values) {
  // A line that is commented out counts too. In .npmrc a registry's URL precedes the name.
  static const Pattern kAssignment(
      R"re((?m)^[\x{FEFF} \t#;-]*(?:export +|set +)?(?:["']?//\S*:)?([\w.-]+)["']?[ \t]*(?:=|:[ \t])[ \t]*("(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`|[^\r\n]*))re");
  static const Pattern kJsonMember(R"re("([^"\\\n]+)"\s*:\s*("(?:[^"\\\n]|\\.)*"))re");
  static const Pattern kUrl(R"re(\w+://[^\s"']+)re");
  std::vector<std::string> secrets = FindSecretsBySyntax(text);
  for (const Pattern* pattern : {&kAssignment, &kJsonMember}) {
    for (const Match& match : pattern->find_all(text))
      AddSettingSecrets(match.groups[1], match.groups[2], random_values, secrets);
  }
  for (const Match& url : kUrl.find_all(text))
    std::ranges::move(mock::SecretsInside(url.groups.front()), std::back_inserter(secrets));
  std::erase_if(secrets,
                [](const auto& value) { return value.empty() || IsValueReference(value); });
  std::ranges::sort(secrets);
  secrets.erase(std::unique(secrets.begin(), secrets.end()), secrets.end());
  return secrets;
}

SanitizedConfig SanitizeGitConfig(const std::string& text) {
  // Nearly every configuration ends here, before the other patterns are compiled.
  static const Pattern kMayHoldASecret(
      R"((?i)://\S*[@?]|header|auth|token|pass|secret|key|cookie|credential|\bpat\b)");
  if (!kMayHoldASecret.find(text)) return {text};
  static const Pattern kLogicalLine(R"((?:[^\n\\]|\\\r?\n|\\.?)*\n?)");
  static const Pattern kSectionAndSetting(R"(^(\s*\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\])?((?s).*))");
  static const Pattern kExtraHeader(R"((?i)^\s*extraheader\s*=\s*"?[^:]*:\s*([^"\r\n]+))");
  SanitizedConfig config;
  bool in_branch_section = false;
  for (const Match& logical_line : kLogicalLine.find_all(text)) {
    std::string line = logical_line.text();
    std::vector<std::string_view> spans = mock::UrlCredentials(line, mock::UrlEnd::kBlankOrQuote);
    if (!spans.empty()) {
      std::ranges::move(mock::SecretsInside(line), std::back_inserter(config.secrets));
      for (std::string_view& span : spans) {
        if (span.data()[span.size()] == '@') span = {span.data(), span.size() + 1};
      }
      line = ReplaceSpans(line, spans, "");
    }
    const Match parts = kSectionAndSetting.find(line).value_or(Match());
    const std::string section = parts.text(1);
    const std::string setting = parts.text(2);
    if (!section.empty()) in_branch_section = Trimmed(section).starts_with("[branch");
    std::vector<std::string> secrets;
    if (!in_branch_section) secrets = ExtractConfigSecrets(setting, RandomValues::kAreSettings);
    if (const std::optional<Match> header = kExtraHeader.find(setting)) {
      const std::string value(Trimmed(header->groups[1]));
      secrets.push_back(value.substr(value.rfind(' ') + 1));
    }
    config.text += secrets.empty() ? line : section + (section.empty() ? "" : "\n");
    std::ranges::move(secrets, std::back_inserter(config.secrets));
  }
  return config;
}

}  // namespace qa
