#include "qa/gates.h"

namespace qa {

void to_json(Json& json, const GateFinding& finding) {
  json = {{"kind", finding.kind}, {"subject", finding.subject}, {"message", finding.message}};
}

void to_json(Json& json, const GateReceipt& receipt) {
  json = {{"schema", 1},
          {"gate", receipt.gate},
          {"status", receipt.clean() ? "clean" : "findings"},
          {"findings", receipt.findings},
          {"details", receipt.details}};
}

}  // namespace qa
