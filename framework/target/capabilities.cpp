#include "target/capabilities.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

// False if it was there already.
bool Visit(const std::string& name, std::vector<std::string>& visited) {
  if (std::ranges::count(visited, name) > 0) return false;
  visited.push_back(name);
  return true;
}

}  // namespace

Capabilities::Capabilities(Json definition, std::map<std::string, std::string> lacks,
                           std::optional<Features> features)
    : root_(std::move(definition)), lacks_(std::move(lacks)), features_(std::move(features)) {
  declared_ = std::move(root_["capabilities"]);
  root_.erase("capabilities");
}

std::vector<std::string> Capabilities::included_by(const std::string& name) const {
  const Capability* known = FindCapability(name);
  std::vector<std::string> included;
  const bool declared = declared_.contains(name);
  if (known != nullptr && (!declared || known->origin == Capability::Origin::kImplied))
    included = known->builds_on;
  if (declared) {
    for (const Json& other : At(declared_.at(name), "/includes")) included.push_back(other);
  }
  return included;
}

bool Capabilities::add_layers(const std::string& name, std::vector<std::string>& visited,
                              Layers& layers) const {
  if (!Visit(name, visited)) return true;
  const Capability* known = FindCapability(name);
  const bool declared = declared_.contains(name);
  const bool implied = known != nullptr && known->origin == Capability::Origin::kImplied;
  if (lacks_.contains(name) || !(declared || implied)) return false;
  // A file that supplies an implied capability whole need not have what that builds on.
  std::vector<std::string> included = included_by(name);
  if (declared && implied) {
    std::erase_if(included, [&](const std::string& other) {
      return !declared_.contains(other) && !lacks_.contains(other);
    });
  }
  for (const std::string& other : included) {
    if (!add_layers(other, visited, layers)) return false;
  }
  if (declared) layers.push_back(&declared_.at(name));
  return declared || (known != nullptr && shortfall(*known, layers).empty() &&
                      (features_ || known->features.empty()));
}

std::optional<Capabilities::Layers> Capabilities::layers_of(
    const std::vector<std::string>& names) const {
  std::vector<std::string> visited;
  Layers layers;
  for (const std::string& name : names) {
    if (!add_layers(name, visited, layers)) return std::nullopt;
  }
  return layers;
}

std::string Capabilities::why_lacking(const std::string& name) const {
  std::vector<std::string> visited;
  return has(name) ? "" : why_lacking(name, visited);
}

std::string Capabilities::why_lacking(const std::string& name,
                                      std::vector<std::string>& visited) const {
  if (const auto found = lacks_.find(name); found != lacks_.end()) return found->second;
  if (!Visit(name, visited)) return "";
  for (const std::string& other : included_by(name)) {
    if (std::string why = why_lacking(other, visited); !why.empty()) return why;
  }
  return "";
}

std::vector<std::string> Capabilities::names() const {
  std::vector<std::string> all = VocabularyNames();
  for (const std::string& name : KeysOf(declared_)) Visit(name, all);
  for (const auto& [name, why] : lacks_) Visit(name, all);
  return all;
}

Json Capabilities::applied(const std::vector<std::string>& names) const {
  Json definition = root_;
  for (const Json* layer : layers_of(names).value_or(Layers())) {
    Json patch = *layer;
    // These add up, where a patch would replace them.
    for (const char* list : {"requires", "complaints"}) {
      for (const Json& entry : At(*layer, std::string("/") + list))
        definition[list].push_back(entry);
      patch.erase(list);
    }
    definition.merge_patch(patch);
  }
  definition["description"] = TextAt(root_, "/description");
  definition.erase("includes");
  return definition;
}

bool Capabilities::supplies(const Supply& supply, const Layers& layers) const {
  // Without a one-shot command, every run goes through the agent's protocol.
  if (supply.section == "commands" && supply.name == "resume" && At(root_, "/commands/run").empty())
    return true;
  const std::string pointer = "/" + supply.section + (supply.name.empty() ? "" : "/" + supply.name);
  const auto holds = [&](const Json* layer) { return !At(*layer, pointer).is_null(); };
  return holds(&root_) || std::ranges::any_of(layers, holds);
}

std::string Capabilities::shortfall(const Capability& capability, const Layers& layers) const {
  for (const Feature feature : capability.features) {
    if (features_ && !features_->contains(feature)) {
      return fmt::format("a driver that can {}, which the driver \"{}\" cannot as it is set up",
                         Describe(feature), TextAt(root_, "/driver"));
    }
  }
  for (const Supply& supply : capability.supplies) {
    if (!supplies(supply, layers)) return Describe(supply);
  }
  return "";
}

void Capabilities::check_name(const std::string& name, const std::string& place) const {
  if (FindCapability(name) != nullptr) return;
  const std::string hint = DidYouMean(name, VocabularyNames());
  if (!hint.empty())
    throw InputError(fmt::format("at {}: unknown capability \"{}\"{}", place, name, hint));
}

void Capabilities::check() const {
  for (const auto& [name, why] : lacks_) check_name(name, "/lacks");
  for (const std::string& name : KeysOf(declared_)) {
    const std::string place = "/capabilities/" + name;
    check_name(name, "/capabilities");
    for (const Json& other : At(declared_.at(name), "/includes"))
      check_name(other, place + "/includes");
    const Capability* known = FindCapability(name);
    const std::optional<Layers> layers = layers_of({name});
    if (known == nullptr || !layers) continue;
    if (const std::string missing = shortfall(*known, *layers); !missing.empty()) {
      throw InputError(fmt::format(
          "at {}: this capability needs {}. Supply that, or name the capability in \"lacks\"",
          place, missing));
    }
  }
}

}  // namespace qa
