#include "base/password_syntax.h"

#include <algorithm>
#include <array>

#include "base/pattern.h"
#include "base/secret_names.h"
#include "base/text.h"
#include "qa/mock/redactor.h"

namespace qa {
namespace {

// The last group that matches is the password. A group "name" must be the name of a secret.
// {args} is any earlier arguments of the same command, {word} a shell word, and {gap} white space
// that may be written as an escape sequence.
constexpr std::array kPasswordRules = {
    // Flags whose meaning depends on the program.
    R"re(\b(?:(?:mysql|mariadb)[\w-]*|7z[ar]?|(?:un)?rar){args}-p{word})re",
    R"re(\bsshpass +(?:-[^p]\S* +)*-p *{word})re",
    R"re(\b(?:(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|oc|az|cf) +login|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|twine +upload){args}-p[ =]*{word})re",
    R"re(\b(?:redis|valkey)-cli{args}-a +{word})re",
    R"re(\b(?:sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool){args}-P *{word})re",
    R"re(\b(?:ldap[a-z]+|add-(?:generic|internet)-password){args}-w *{word})re",
    R"re(\bopenssl{args}(?:-k +|-pass\w* +["']?pass:){word})re",
    R"re(\b(?:curl{args}(?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+)|(?:https?|xh){args}(?:-a|--auth)[ =]+)(?:"[^":\n]*:([^"\n]+)"|'[^':\n]*:([^'\n]+)'|[^\s:"']*:{word}))re",
    R"re(\b(?:lftp{args}-u +["']?[^\s,]+,|(?:smb|rpc)client{args}-U *["']?[^\s%]+%){word})re",
    R"re(\bhtpasswd +-\w*b\w* +(?:[^\s;&|]+ +){1,2}{word})re",
    R"re(\b(?:secret +set{args}(?:-b|--body)[ =]+|user-secrets +set +\S+ +){word})re",
    // Standard input.
    R"re(\b(?:echo|printf) +(?:-n +|["']?%s["']? +)?{word} *\| *(?:sudo +-\w*S\b|[^\n;&|]*--(?:password-stdin|with-token)))re",
    R"re(\becho +["']?[\w.-]+:([^\s"']+)["']? *\| *(?:sudo +)?chpasswd)re",
    // Flags, variables and settings whose name says it.
    R"re((?:^|\s)(?P<name>--?(?i:(?:[a-z][\w.-]*)?(?:password|passwd|passphrase|token|secret|api-?key)|(?:\w+-|store|key)?pass|pwd))(?:=| +){word})re",
    R"re(\b(?P<name>[A-Z_]*(?:PASSWORD|PASSWD|PASS|_PWD))={word})re",
    R"re(\b(?:(?:git|poetry|composer|bundle){args}config(?: +set)?|config(?:ure)? +set|(?:p?npm|yarn) +set)(?: +(?:(?:--file|-f|--profile) +\S+|-[\w=-]+))* +["']?(?P<name>[^\s"'=]+)["']? +{word})re",
    // .netrc, .pgpass, redis.conf, YAML, SQL, XML, PHP and Ruby.
    R"re(\b(?:machine{gap}[^\s\\]+|default{gap}login{gap}[^\s\\]+){gap}(?:(?:login|account|port){gap}[^\s\\]+{gap})*password{gap}(?:"([^"\n]+)"|([^\s"'\\]+)))re",
    R"re((?m)^[ \t]*(?:\d+(?:\t|→)[ \t]*)?(?:password|requirepass|masterauth)[ \t]+([^\s=:]\S*)[ \t\r]*$)re",
    R"re((?m)(?:^|[\s"'→])[\w.*/-]+:(?:\d{4,5}|\*):[a-zA-Z_*][\w.-]*:[a-zA-Z_*][\w.@-]*:((?:\\[:\\]|[^\s"':\\])+)(?:[ \t\r"'\\]|$))re",
    R"re((?m)^[ \t]*(?:\d+(?:\t|→)[ \t]*)?[\w.-]*(?i:password|passwd): +([a-z]{7,})[ \t\r]*$)re",
    R"re(\b(?:(?i:identified +(?:with +\w+ +)?by|(?:with|encrypted|login) +password)|PASSWORD) +'([^'\n]+)')re",
    R"re(<(?P<name>[\w:.-]+)(?: [^<>\n]*)?>\s*(?:<!\[CDATA\[)?([^<>\s\]][^<>\n\]]*?)(?:\]\]>)?\s*</)re",
    R"re(\b(?:key|name)=["'](?P<name>[^"'\n]+)["'] +value=("[^"\n]*"|'[^'\n]*'))re",
    R"re(["':](?P<name>\w+)["']? *=> *("[^"\n]*"|'[^'\n]*'))re",
    R"re(\bdefine\( *["'](?P<name>\w+)["'] *, *("[^"\n]*"|'[^'\n]*'))re",
};

std::vector<Pattern> CompilePasswordRules() {
  const Pattern fragment(R"(\{(args|word|gap)\})");
  const auto expand_fragment = [](const Match& match) -> std::string {
    if (match.text(1) == "args")
      return R"re((?:\s(?:"[^"\n]*"|'[^'\n]*'|\\\n|[^\n;&|])*?)??[ \t])re";
    if (match.text(1) == "gap") return R"re((?:\s|\\[nt])+)re";
    return R"re(("[^"\n]*"|'[^'\n]*'|(?:\\[^\sn]|[^\s"'`;&|<>()\\])+))re";
  };
  std::vector<Pattern> patterns;
  patterns.reserve(kPasswordRules.size());
  for (const char* rule : kPasswordRules)
    patterns.emplace_back(fragment.replace_all(rule, expand_fragment));
  return patterns;
}

bool IsPasswordName(std::string_view name, std::string_view value) {
  // A bare "key" is an index, as in a property list; the others are switches without a value.
  static const Pattern kNotAPassword(R"((?i)key|--?(?:no|ask|use|with|show|prompt|skip)-.*)");
  return !kNotAPassword.match(name) && mock::IsSecretValue(name, value);
}

// Empty if the match holds no password.
std::string_view ExtractPassword(const Pattern& rule, const Match& match) {
  static const Pattern kOptionOrPortMapping(R"(--?[a-zA-Z][a-z-]*(?:=.*)?|\d+:\d+)");
  std::size_t group = match.groups.size() - 1;
  while (!match.has(group)) --group;
  std::string_view value = match.groups[group];
  if (kOptionOrPortMapping.match(value)) return {};
  const bool is_quoted = value.size() >= 2 && value.front() == value.back() &&
                         (value.front() == '"' || value.front() == '\'');
  if (is_quoted) value = value.substr(1, value.size() - 2);
  if (IsValueReference(value) || value == mock::Redactor::kMask) return {};
  const std::optional<std::size_t> name = rule.group_named("name");
  return !name || IsPasswordName(match.groups[*name], value) ? value : std::string_view();
}

}  // namespace

bool IsValueReference(std::string_view value) {
  static const Pattern kReference(
      R"(\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d|\{.*\}|\(.*)?|\{\{.*\}\}|<[^<>]*>|%\w+%)");
  return kReference.match(value).has_value();
}

std::vector<PasswordMatch> FindPasswords(std::string_view text) {
  static const std::vector<Pattern> kRules = CompilePasswordRules();
  std::vector<PasswordMatch> passwords;
  for (const Pattern& rule : kRules) {
    for (const Match& match : rule.find_all(text)) {
      if (const std::string_view value = ExtractPassword(rule, match); !value.empty())
        passwords.push_back({value, Trimmed(match.groups.front())});
    }
  }
  std::ranges::sort(passwords, {}, [](const PasswordMatch& match) { return match.value.data(); });
  return passwords;
}

std::string MaskPasswords(std::string_view text) {
  std::vector<std::string_view> values;
  for (const PasswordMatch& password : FindPasswords(text)) values.push_back(password.value);
  return ReplaceSpans(text, values, mock::Redactor::kMask);
}

}  // namespace qa
