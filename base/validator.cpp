#include "base/validator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/pattern.h"

namespace qa {
namespace {

struct Miss {
  std::string place;  // Below the value that was checked.
  std::string cause;
};
using Fit = std::optional<Miss>;  // Empty if the value fits.

struct TooMuchWork {};

Fit Unless(bool fits, std::string cause) { return fits ? Fit() : Miss{"", std::move(cause)}; }

Fit Below(const std::string& step, Fit miss) {
  if (miss) miss->place.insert(0, "/" + Excerpt(step, 100));
  return miss;
}

bool HasType(const Json& value, const Json& type) {
  if (type != "integer") return type == value.type_name();
  return value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
}

// What it costs to compare or print the value.
std::size_t Weight(const Json& value) {
  if (value.is_string()) return 1 + value.get_ref<const std::string&>().size() / 256;
  std::size_t weight = 1;
  if (!value.is_structured()) return weight;
  for (const Json& member : value) weight += Weight(member);
  return weight;
}

class Validator {
 public:
  Validator(const Json& root, std::size_t steps, std::set<std::string>& skipped)
      : root_(root), steps_left_(steps), skipped_(skipped) {}

  // Throws TooMuchWork.
  Fit check(const Json& schema, const Json& value) {
    constexpr int kDeepest = 3 * kMaxJsonDepth;
    spend(1 + schema.size());
    if (schema.is_boolean()) return Unless(schema == true, "no value is allowed here");
    if (!schema.is_object()) return skip("a schema that is no object");
    if (++depth_ > kDeepest) throw TooMuchWork();
    Fit miss;
    for (const auto part :
         {&Validator::identity, &Validator::number, &Validator::text, &Validator::array,
          &Validator::members, &Validator::presence, &Validator::reference, &Validator::all_and_any,
          &Validator::exclusions}) {
      if (!miss) miss = (this->*part)(schema, value);
    }
    --depth_;
    return miss;
  }

 private:
  using Form = bool (Json::*)() const noexcept;

  void spend(std::size_t steps) {
    if (steps > steps_left_) throw TooMuchWork();
    steps_left_ -= steps;
  }

  Fit skip(std::string what) {
    constexpr std::size_t kMostKept = 10;
    spend(10);
    ++skips_;
    if (skipped_.size() < kMostKept) skipped_.insert(std::move(what));
    return {};
  }

  // Null if the keyword is absent or malformed.
  const Json* keyword(const Json& schema, const char* name, Form form = nullptr) {
    const auto found = schema.find(name);
    if (found == schema.end()) return nullptr;
    if (form == nullptr || ((*found).*form)()) return &*found;
    skip(fmt::format("\"{}\" with a JSON {}", name, found->type_name()));
    return nullptr;
  }

  // Empty if something was skipped on the way, so that it is not known.
  std::optional<bool> fits(const Json& schema, const Json& value) {
    const std::size_t earlier = skips_;
    const bool missed = check(schema, value).has_value();
    return missed || skips_ == earlier ? std::optional(!missed) : std::nullopt;
  }

  std::optional<bool> matches(const std::string& source, const std::string& subject) {
    constexpr std::size_t kLongestPattern = 4096;
    static const Pattern kBacktracks(R"(\(\?<?[=!]|\\[1-9k]|\{\d{4})");
    // Backtracking may take the square of either length.
    const bool slow = source.size() <= kLongestPattern && kBacktracks.find(source);
    const std::size_t cost =
        10 + (subject.size() + 1) *
                 (slow ? subject.size() + source.size() * source.size() : source.size()) / 100;
    try {
      if (source.size() > kLongestPattern || cost > steps_left_ / 2)
        throw InputError("it is too much work");
      spend(cost + (patterns_.contains(source) ? 0 : 2000));
      return patterns_.try_emplace(source, source).first->second.find(subject).has_value();
    } catch (const std::exception& error) {
      spend(5000);
      skip(fmt::format("the pattern {} ({})", Dump(Excerpt(source, 100)), Excerpt(error.what())));
      return std::nullopt;
    }
  }

  Fit within(const Json& schema, const char* least, const char* most, const Json& amount,
             std::string_view unit) {
    const Json* low = keyword(schema, least, &Json::is_number);
    const Json* high = keyword(schema, most, &Json::is_number);
    if (low != nullptr && amount.get<double>() < low->get<double>())
      return Miss{"", fmt::format("the value must {} at least {}{}", unit.empty() ? "be" : "have",
                                  Dump(*low), unit)};
    if (high != nullptr && amount.get<double>() > high->get<double>())
      return Miss{"", fmt::format("the value must {} at most {}{}", unit.empty() ? "be" : "have",
                                  Dump(*high), unit)};
    return {};
  }

  Fit identity(const Json& schema, const Json& value) {
    if (const Json* type = keyword(schema, "type")) {
      spend(Weight(*type));
      const auto allows = [&](const Json& name) { return HasType(value, name); };
      if (type->empty() || !std::all_of(type->begin(), type->end(), IsSchemaType)) {
        skip("the type " + Excerpt(Dump(*type), 100));
      } else if (std::none_of(type->begin(), type->end(), allows)) {
        return Miss{"", "the value has the wrong type"};
      }
    }
    if (const Json* only = keyword(schema, "const")) {
      spend(Weight(*only));
      if (*only != value) return Miss{"", "the value must be " + Dump(*only)};
    }
    const Json* choices = keyword(schema, "enum", &Json::is_array);
    if (choices == nullptr) return {};
    spend(Weight(*choices));
    if (std::find(choices->begin(), choices->end(), value) != choices->end()) return {};
    return Miss{"", "the value is not one of those allowed: " + Dump(*choices)};
  }

  Fit number(const Json& schema, const Json& value) {
    if (!value.is_number()) return {};
    const auto amount = value.get<double>();
    if (const Json* low = keyword(schema, "exclusiveMinimum", &Json::is_number);
        low != nullptr && amount <= low->get<double>()) {
      return Miss{"", "the value must be above " + Dump(*low)};
    }
    if (const Json* high = keyword(schema, "exclusiveMaximum", &Json::is_number);
        high != nullptr && amount >= high->get<double>()) {
      return Miss{"", "the value must be below " + Dump(*high)};
    }
    if (const Json* unit = keyword(schema, "multipleOf", &Json::is_number);
        unit != nullptr && unit->get<double>() > 0) {
      const double times = amount / unit->get<double>();
      if (std::abs(times - std::round(times)) > 1e-6)
        return Miss{"", "the value must be a multiple of " + Dump(*unit)};
    }
    return within(schema, "minimum", "maximum", value, "");
  }

  Fit text(const Json& schema, const Json& value) {
    if (!value.is_string()) return {};
    const auto& letters = value.get_ref<const std::string&>();
    if (const Json* pattern = keyword(schema, "pattern", &Json::is_string);
        pattern != nullptr && matches(pattern->get_ref<const std::string&>(), letters) == false) {
      return Miss{"", "the value does not match the pattern " + Dump(*pattern)};
    }
    if (!schema.contains("minLength") && !schema.contains("maxLength")) return {};
    spend(Weight(value));
    const auto length =
        std::ranges::count_if(letters, [](char byte) { return (byte & 0xC0) != 0x80; });
    return within(schema, "minLength", "maxLength", length, " characters");
  }

  Fit array(const Json& schema, const Json& value) {
    if (!value.is_array()) return {};
    const Json* first = keyword(schema, "prefixItems", &Json::is_array);
    const Json* rest = keyword(schema, "items");
    if (rest != nullptr && rest->is_array())
      first = std::exchange(rest, keyword(schema, "additionalItems"));
    for (std::size_t index = 0; index < value.size(); ++index) {
      const Json* own = first != nullptr && index < first->size() ? &(*first)[index] : rest;
      if (own == nullptr) break;
      if (Fit miss = check(*own, value[index]))
        return Below(std::to_string(index), std::move(miss));
    }
    if (const Json* wanted = keyword(schema, "contains");
        wanted != nullptr && !schema.contains("minContains") &&
        std::all_of(value.begin(), value.end(),
                    [&](const Json& item) { return check(*wanted, item).has_value(); })) {
      return Miss{"", "no item is of the kind that the array must contain"};
    }
    if (const Json* unique = keyword(schema, "uniqueItems", &Json::is_boolean);
        unique != nullptr && *unique == true) {
      spend(Weight(value));
      std::set<std::string> seen;
      for (const Json& item : value) {
        if (!seen.insert(Dump(item)).second) return Miss{"", Dump(item) + " is given twice"};
      }
    }
    return within(schema, "minItems", "maxItems", value.size(), " items");
  }

  Fit member(const Json& schema, const std::string& key, const Json& value) {
    spend(1 + key.size() / 256);
    if (const Json* names = keyword(schema, "propertyNames")) {
      if (const Fit miss = check(*names, key))
        return Miss{"", fmt::format("the key '{}' is not allowed: {}", Excerpt(key), miss->cause)};
    }
    std::vector<const Json*> own;
    bool unsure = false;
    const Json* named = keyword(schema, "properties", &Json::is_object);
    if (named != nullptr && named->contains(key)) own.push_back(&(*named)[key]);
    if (const Json* patterned = keyword(schema, "patternProperties", &Json::is_object)) {
      for (const auto& entry : patterned->items()) {
        const std::optional<bool> matched = matches(entry.key(), key);
        unsure = unsure || !matched.has_value();
        if (matched == true) own.push_back(&entry.value());
      }
    }
    if (const Json* other = keyword(schema, "additionalProperties");
        other != nullptr && own.empty() && !unsure) {
      if (*other != false) return Below(key, check(*other, value));
      return Miss{"", fmt::format("unknown key '{}'", Excerpt(key))};
    }
    for (const Json* part : own) {
      if (Fit miss = check(*part, value)) return Below(key, std::move(miss));
    }
    return {};
  }

  Fit members(const Json& schema, const Json& value) {
    if (!value.is_object()) return {};
    for (const auto& [key, content] : value.get_ref<const Json::object_t&>()) {
      if (Fit miss = member(schema, key, content)) return miss;
    }
    return within(schema, "minProperties", "maxProperties", value.size(), " members");
  }

  Fit has_all(const Json& names, const Json& value) {
    spend(Weight(names));
    for (const Json& name : names) {
      if (!name.is_string() || value.contains(name.get_ref<const std::string&>())) continue;
      return Miss{"", fmt::format("Missing required property '{}'", name.get<std::string>())};
    }
    return {};
  }

  Fit presence(const Json& schema, const Json& value) {
    if (!value.is_object()) return {};
    for (const char* name : {"dependencies", "dependentRequired", "dependentSchemas"}) {
      const Json* needs = keyword(schema, name, &Json::is_object);
      if (needs == nullptr) continue;
      spend(needs->size());
      for (const auto& [key, need] : needs->get_ref<const Json::object_t&>()) {
        if (!value.contains(key)) continue;
        if (Fit miss = need.is_array() ? has_all(need, value) : check(need, value)) return miss;
      }
    }
    const Json* required = keyword(schema, "required", &Json::is_array);
    return required == nullptr ? Fit() : has_all(*required, value);
  }

  Fit reference(const Json& schema, const Json& value) {
    for (const char* name : {"$dynamicRef", "unevaluatedItems", "unevaluatedProperties",
                             "minContains", "maxContains"}) {
      if (schema.contains(name)) skip(Dump(name));
    }
    const Json* link = keyword(schema, "$ref", &Json::is_string);
    if (link == nullptr) return {};
    const auto& address = link->get_ref<const std::string&>();
    spend(1 + address.size() / 16);
    const Json* target = nullptr;
    try {
      if (address.starts_with('#')) target = &root_.at(Json::json_pointer(address.substr(1)));
    } catch (const Json::exception&) {
      spend(100);
    }
    return target == nullptr ? skip("the reference " + Dump(Excerpt(address, 100)))
                             : check(*target, value);
  }

  // Of branches that all miss, the one that got furthest says most.
  Fit any_of(const Json& branches, const Json& value) {
    Fit deepest;
    const auto depth = [](const Miss& miss) {
      return 2 * std::ranges::count(miss.place, '/') + (miss.cause.ends_with("wrong type") ? 0 : 1);
    };
    for (const Json& branch : branches) {
      Fit miss = check(branch, value);
      if (!miss) return {};
      if (!deepest || depth(*miss) > depth(*deepest)) deepest = std::move(miss);
    }
    return deepest;
  }

  Fit all_and_any(const Json& schema, const Json& value) {
    if (const Json* all = keyword(schema, "allOf", &Json::is_array)) {
      for (const Json& branch : *all) {
        if (Fit miss = check(branch, value)) return miss;
      }
    }
    const Json* any = keyword(schema, "anyOf", &Json::is_array);
    return any == nullptr ? Fit() : any_of(*any, value);
  }

  Fit exclusions(const Json& schema, const Json& value) {
    if (const Json* one = keyword(schema, "oneOf", &Json::is_array)) {
      const auto count = std::count_if(one->begin(), one->end(), [&](const Json& branch) {
        return fits(branch, value) == true;
      });
      if (count > 1) return Miss{"", "the value has several of the forms of which it may have one"};
      if (Fit miss = count == 0 ? any_of(*one, value) : Fit()) return miss;
    }
    if (const Json* barred = keyword(schema, "not");
        barred != nullptr && fits(*barred, value) == true) {
      spend(Weight(*barred));
      return Miss{"", "the value must not have the form " + Dump(*barred)};
    }
    const Json* condition = keyword(schema, "if");
    const std::optional<bool> holds = condition == nullptr ? std::nullopt : fits(*condition, value);
    const Json* branch = holds.has_value() ? keyword(schema, *holds ? "then" : "else") : nullptr;
    return branch == nullptr ? Fit() : check(*branch, value);
  }

  const Json& root_;
  std::size_t steps_left_;
  std::set<std::string>& skipped_;
  std::size_t skips_ = 0;
  int depth_ = 0;
  std::map<std::string, Pattern> patterns_;
};

}  // namespace

Validation Validate(const Json& schema, const Json& value, std::size_t most_steps,
                    const std::string& place) {
  Validation result;
  try {
    if (const Fit miss = Validator(schema, most_steps, result.skipped).check(schema, value)) {
      const std::string at = place + miss->place;
      result.misfit =
          fmt::format("at {}: {}", at.empty() ? "the top level" : at, Excerpt(miss->cause));
    }
  } catch (const TooMuchWork&) {
    result.skipped.insert("a part that is too much work, or refers to itself without end");
  }
  return result;
}

bool IsSchemaType(const Json& name) {
  static constexpr std::array<std::string_view, 7> kTypes = {"array",  "boolean", "integer", "null",
                                                             "number", "object",  "string"};
  return name.is_string() && std::ranges::count(kTypes, name.get_ref<const std::string&>()) > 0;
}

}  // namespace qa
