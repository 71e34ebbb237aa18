// A second model that the agent runs beside the main one, such as a reviewer or a recaller of
// memories. Needs "sidecar".
//
//   const Sidecar sidecar(target());
//   auto& beside = mock().conversation("sidecar", sidecar.requests());
//   beside.then(sidecar.note(text)).then(sidecar.rest());
//   auto& model = mock().conversation("main");  // After it, since this takes any request.
//
// An immutable value.
#pragma once

#include <string>

#include "qa/target.h"

namespace qa {

class Sidecar {
 public:
  explicit Sidecar(Target target) : target_(std::move(target)) {}

  // Its requests, by the capture "sidecar".
  mock::Matcher requests() const;
  // "sidecar_note": passes the text to the main model.
  mock::Step note(const std::string& text) const;
  // Has nothing to say, to this request and all later ones: "sidecar_rest", or else a plain text.
  mock::Step rest() const;

 private:
  Target target_;
};

}  // namespace qa
