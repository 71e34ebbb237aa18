#include "compare/snapshot_text.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>

#include "base/pattern.h"
#include "compare/line_diff.h"
#include "compare/normaliser.h"

namespace qa {
namespace {

using SystemTime = std::chrono::system_clock::time_point;

constexpr const char* kUuidPattern = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
constexpr const char* kTimestampPattern =
    R"((\d{4})-(\d\d)-(\d\d)T(\d\d)[:-](\d\d)[:-](\d\d)(?:\.\d{1,9})?(Z|([+-])(\d\d):(\d\d))?)";
constexpr const char* kSlashedDatePattern = R"((\d{4})/(\d\d)/(\d\d))";
constexpr const char* kIsoDatePattern = R"(\b(\d{4})-(\d\d)-(\d\d)\b)";
constexpr const char* kEnglishDatePattern =
    R"(\b(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? )?)"
    R"((Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* (\d{1,2}),? (\d{4})\b)";
constexpr const char* kDurationPattern = R"(\d{1,9}\.\d{1,9} ?(?:seconds|ms|s)\b)";
constexpr std::string_view kMonthNames = "JanFebMarAprMayJunJulAugSepOctNovDec";
constexpr std::string_view kAnyPlaceholder = "<any>";
constexpr double kSecondsPerDay = 86400;
constexpr double kMaxZoneOffsetSeconds = 14 * 3600;
// A timestamp may be cut or rounded to whole seconds.
constexpr double kRoundingSeconds = 1;

// Replaces each match for which `is_generated` holds with `placeholder`.
std::string MaskMatches(const std::string& text, const Pattern& pattern, const char* placeholder,
                        const std::function<bool(const Match&)>& is_generated) {
  return pattern.replace_all(
      text, [&](const Match& match) { return is_generated(match) ? placeholder : match.text(); });
}

std::string MaskGeneratedText(const std::string& text, const GeneratedValues& generated) {
  static const Pattern kId(kIdPattern);
  static const Pattern kToken(R"(-([0-9a-f]{12}))");
  static const Pattern kPort(R"(((?:127\.0\.0\.1|localhost):)(\d{1,5}))");
  std::string masked = MaskMatches(MaskPaths(text, generated.paths), kId, "<id>",
                                   [&](const Match& id) { return generated.is_id(id.text()); });
  masked = MaskMatches(masked, kToken, "-<token>",
                       [&](const Match& token) { return generated.is_token(token.value()); });
  return kPort.replace_all(masked, [&](const Match& address) {
    return generated.is_port(std::stoi(address.text(2))) ? address.text(1) + "<port>"
                                                         : address.text();
  });
}

Json MaskGeneratedStrings(const Json& value, const GeneratedValues& generated) {
  if (value.is_string()) return MaskGeneratedText(value, generated);
  if (!value.is_structured()) return value;
  Json masked(value.type());
  for (const auto& [key, member] : value.items()) {
    if (value.is_array()) {
      masked.push_back(MaskGeneratedStrings(member, generated));
      continue;
    }
    std::string masked_key = MaskGeneratedText(key, generated);
    while (masked.contains(masked_key)) masked_key += '\'';  // Two ids have one placeholder.
    masked[masked_key] = MaskGeneratedStrings(member, generated);
  }
  return masked;
}

// 0 if the group took no part.
int ReadGroupNumber(const Match& match, std::size_t group) {
  return match.has(group) ? std::stoi(match.text(group)) : 0;
}

double GetEpochSeconds(int year, int month, int day) {
  const std::chrono::sys_days midnight = std::chrono::year(year) / month / day;
  return static_cast<double>(midnight.time_since_epoch().count()) * kSecondsPerDay;
}

// The time that a run took, in seconds since the epoch.
struct RunInterval {
  double start = 0;
  double end = 0;

  bool contains(double seconds, double tolerance = kRoundingSeconds) const {
    return seconds >= start - tolerance && seconds <= end + tolerance;
  }

  // In any time zone.
  bool contains_date(int year, int month, int day) const {
    return contains(GetEpochSeconds(year, month, day) + kSecondsPerDay / 2,
                    kSecondsPerDay / 2 + kMaxZoneOffsetSeconds);
  }

  bool contains_timestamp(const Match& timestamp) const {
    const auto read_number = [&](std::size_t group) { return ReadGroupNumber(timestamp, group); };
    const int zone_minutes =
        (timestamp.text(8) == "-" ? -1 : 1) * (read_number(9) * 60 + read_number(10));
    const int day_seconds =
        (read_number(4) * 60 + read_number(5) - zone_minutes) * 60 + read_number(6);
    return contains(GetEpochSeconds(read_number(1), read_number(2), read_number(3)) + day_seconds,
                    timestamp.has(7) ? kRoundingSeconds : kMaxZoneOffsetSeconds);
  }
};

// Members of JSON that has one on each line.
std::string MaskNumericMembers(const std::string& text, const RunInterval& run) {
  static const Pattern kMember(R"re((?m)^( *"([^"\n]*)": )("?)(\d+(?:\.\d+)?)("?)(,?)$)re");
  static const Pattern kPidKey("pid|processId|process_id");
  static const Pattern kTimeKey("created|time|.*(?:At|_at|AtMs|_at_ms|imestamp)");
  static const Pattern kDurationKey(".*(?:uration|lapsed)(?:Ms|_ms)");
  return kMember.replace_all(text, [&](const Match& member) {
    const std::string key = member.text(2);
    const bool is_string = !member.text(3).empty();
    if (kPidKey.match(key))
      return member.text(1) + (is_string ? R"("<id> as text")" : R"("<id>")") + member.text(6);
    const double number = std::strtod(member.text(4).c_str(), nullptr);
    const bool is_run_time =
        kTimeKey.match(key)
            ? std::ranges::any_of(std::initializer_list<double>{1, 1e3, 1e6, 1e9},
                                  [&](double scale) { return run.contains(number / scale); })
            : kDurationKey.match(key) && number / 1e3 <= run.end - run.start;
    return is_run_time && !is_string ? member.text(1) + R"("<time>")" + member.text(6)
                                     : member.text();
  });
}

// The length of the value at the start of `text` for which `placeholder` can stand.
std::optional<std::size_t> MatchPlaceholder(std::string_view placeholder, std::string_view text,
                                            PlaceholderMode mode) {
  using Forms = std::map<std::string_view, Pattern>;
  const auto anchor = [](const std::string& source) { return Pattern("^(?:" + source + ")"); };
  static const std::string kTime =
      std::string(kTimestampPattern) + "|" + kSlashedDatePattern + "|" + kDurationPattern;
  static const Forms kForms = {
      {"<id>", anchor(kUuidPattern)},
      {"<port>", anchor(R"(\d{1,5})")},
      {"<date>", anchor(std::string(kIsoDatePattern) + "|" + kEnglishDatePattern)},
      {"<time>", anchor(kTime)},
      {R"("<time>")", anchor(R"(-?\d[\d.e+-]*|"(?:)" + kTime + ")\"")}};
  static const Forms kLongNumberForms = {{"<id>", anchor(kIdPattern)},
                                         {"<token>", anchor("[0-9a-f]{12}")}};
  if (text.starts_with(placeholder)) return placeholder.size();
  if (mode == PlaceholderMode::kOnlyAny) return std::nullopt;
  const Forms& forms =
      mode == PlaceholderMode::kLongNumbers && kLongNumberForms.contains(placeholder)
          ? kLongNumberForms
          : kForms;
  const auto form = forms.find(placeholder);
  const std::optional<Match> match = form == forms.end() ? std::nullopt : form->second.find(text);
  return match ? std::optional(match->groups.front().size()) : std::nullopt;
}

bool MatchesStoredLine(std::string_view stored, std::string_view line, PlaceholderMode mode) {
  static const Pattern kPlaceholder(R"("<time>"|<(?:any|id|token|port|date|time)>)");
  if (stored == line) return true;
  bool follows_any = false;
  const auto consume_literal = [&](std::string_view literal) {
    const std::size_t offset = follows_any ? line.find(literal, 1) : 0;
    if (offset == std::string_view::npos || !line.substr(offset).starts_with(literal)) return false;
    line.remove_prefix(offset + literal.size());
    return true;
  };
  for (const Match& match : kPlaceholder.find_all(stored)) {
    const std::string_view placeholder = match.groups.front();
    const auto literal_length = static_cast<std::size_t>(placeholder.data() - stored.data());
    if (!consume_literal(stored.substr(0, literal_length))) return false;
    stored.remove_prefix(literal_length + placeholder.size());
    follows_any = placeholder == kAnyPlaceholder;
    if (follows_any) continue;
    const std::optional<std::size_t> length = MatchPlaceholder(placeholder, line, mode);
    if (!length) return false;
    line.remove_prefix(*length);
  }
  return follows_any ? line.size() > stored.size() && line.ends_with(stored) : line == stored;
}

}  // namespace

std::string MaskGeneratedValues(const Json& value, const GeneratedValues& generated) {
  const Json masked = MaskGeneratedStrings(value, generated);
  return masked.is_string() ? masked.get<std::string>() : Dump(masked, 2);
}

std::string MaskRunTimes(const std::string& text, SystemTime start, SystemTime end) {
  static const Pattern kTimestamp(kTimestampPattern);
  static const Pattern kSlashedDate(kSlashedDatePattern);
  static const Pattern kIsoDate(kIsoDatePattern);
  static const Pattern kEnglishDate(kEnglishDatePattern);
  static const Pattern kMeasuredDuration(
      std::string(
          R"(((?i:wall time|elapsed(?: time)?|took|(?:passed|failed|finished|completed|done) in):? ))") +
      kDurationPattern);
  const auto to_seconds = [](SystemTime time) {
    return std::chrono::duration<double>(time.time_since_epoch()).count();
  };
  const RunInterval run{to_seconds(start), to_seconds(end)};
  const auto is_run_date = [&](const Match& date) {
    return run.contains_date(ReadGroupNumber(date, 1), ReadGroupNumber(date, 2),
                             ReadGroupNumber(date, 3));
  };
  std::string masked = MaskMatches(text, kTimestamp, "<time>", [&](const Match& timestamp) {
    return run.contains_timestamp(timestamp);
  });
  masked = MaskMatches(masked, kSlashedDate, "<time>", is_run_date);
  masked = MaskMatches(masked, kIsoDate, "<date>", is_run_date);
  masked = MaskMatches(masked, kEnglishDate, "<date>", [&](const Match& date) {
    const int month = static_cast<int>(kMonthNames.find(date.text(1)) / 3) + 1;
    return run.contains_date(ReadGroupNumber(date, 3), month, ReadGroupNumber(date, 2));
  });
  masked = kMeasuredDuration.replace_all(
      masked, [](const Match& duration) { return duration.text(1) + "<time>"; });
  return MaskNumericMembers(masked, run);
}

std::string ApplyPlaceholders(const std::string& stored, const std::string& observed,
                              const std::string& masked, PlaceholderMode mode) {
  if (stored == masked) return masked;
  const std::vector<std::string_view> stored_lines = SplitLines(stored);
  const std::vector<std::string_view> observed_lines = SplitLines(observed);
  const std::vector<std::string_view> masked_lines = SplitLines(masked);
  std::string result;
  for (std::size_t index = 0; index < masked_lines.size(); ++index) {
    std::string_view line = masked_lines[index];
    // Counted from either end, so that added or removed lines do not shift all that follow.
    for (const std::size_t stored_index :
         {index + stored_lines.size() - masked_lines.size(), index}) {
      if (stored_index >= stored_lines.size()) continue;
      const std::string_view candidate = stored_lines[stored_index];
      if (MatchesStoredLine(candidate, masked_lines[index], mode) ||
          (mode != PlaceholderMode::kOnlyAny &&
           MatchesStoredLine(candidate, observed_lines.at(index), mode)))
        line = candidate;
    }
    result.append(index == 0 ? "" : "\n").append(line);
  }
  return result;
}

}  // namespace qa
