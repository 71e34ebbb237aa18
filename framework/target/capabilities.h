// What one target can do: what its file declares, what follows from that, and what it lacks.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "qa/target_spec.h"
#include "target/vocabulary.h"

namespace qa {

class Capabilities {
 public:
  // `definition` has no capability applied. `lacks` gives the reason for each name. `features` is
  // empty if the driver is not in this program.
  Capabilities(Json definition, std::map<std::string, std::string> lacks,
               std::optional<Features> features);

  bool has(const std::string& name) const { return layers_of({name}).has_value(); }
  // Empty if it has the capability, or does not say why not.
  std::string why_lacking(const std::string& name) const;
  // Those of the vocabulary, then the target's own.
  std::vector<std::string> names() const;

  // The definition with these applied in order. It must have them all.
  Json applied(const std::vector<std::string>& names) const;
  // Throws InputError, without the file's name, for a near miss of a name of the vocabulary, and
  // for a declared capability that lacks what it must supply.
  void check() const;

 private:
  using Layers = std::vector<const Json*>;

  // The patches that the capabilities bring, in order; nothing if it does not have them all.
  std::optional<Layers> layers_of(const std::vector<std::string>& names) const;
  bool add_layers(const std::string& name, std::vector<std::string>& visited, Layers& layers) const;
  std::string why_lacking(const std::string& name, std::vector<std::string>& visited) const;
  // What must be applied before it.
  std::vector<std::string> included_by(const std::string& name) const;
  // The first thing that the capability needs and does not get; empty if there is none.
  std::string shortfall(const Capability& capability, const Layers& layers) const;
  bool supplies(const Supply& supply, const Layers& layers) const;
  void check_name(const std::string& name, const std::string& place) const;

  Json root_;      // The definition without its capabilities.
  Json declared_;  // Those.
  std::map<std::string, std::string> lacks_;
  std::optional<Features> features_;
};

}  // namespace qa
