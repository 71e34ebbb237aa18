#include "attempt/ledger.h"

#include <algorithm>

#include <fmt/core.h>

#include "attempt/judge.h"
#include "attempt/record.h"
#include "base/printable.h"

namespace qa {

std::string Message(const Finding& finding) {
  const std::string layer =
      finding.outcome == Outcome::kSkipped ? "" : " (" + ToString(finding.layer) + ")";
  return Printable(fmt::format("{}{}: {}", ToString(finding.outcome), layer, finding.cause));
}

Ledger::Ledger(const Assignment& assignment, const LaneContext& lane, ShowFinding show)
    : assignment_(assignment),
      lane_(lane),
      show_(std::move(show)),
      result_(StartRecord(assignment, lane)) {}

Timeline& Ledger::open() {
  const AttemptFolder attempt = NextAttempt(lane_.run, assignment_.name);
  result_.attempt = attempt.number;
  Timeline& timeline = timeline_.emplace(attempt.folder);
  store();
  return timeline;
}

std::filesystem::path Ledger::folder() const {
  return timeline_ ? timeline_->folder() : lane_.run.folder;
}

void Ledger::add(Finding finding, const SourcePlace& place, const std::string& hint) {
  if (!causes_.insert(finding.cause).second) return;
  if (clean()) finding.cause += hint;
  if (timeline_) {
    finding.cause = timeline_->redactor().text(finding.cause);
    const std::string message = Message(finding);
    timeline_->record({"scenario",
                       "finding",
                       Excerpt(message.substr(0, message.find('\n'))),
                       {{"cause", finding.cause}}});
  }
  result_.findings.push_back(finding);
  if (PredictorOf(finding, defects_) != nullptr) {
    held_back_.emplace_back(std::move(finding), place);
    return;
  }
  if (finding.outcome == Outcome::kFail && result_.outcome != Outcome::kFail) {
    // The failure must stand even if this process never gets to close().
    result_.outcome = Outcome::kFail;
    result_.reason = finding.cause;
    try {
      store();
    } catch (const HarnessError& error) {
      add({Outcome::kUntested, Layer::kHarness, error.what()}, place);
    }
  }
  show_(finding, place);
}

void Ledger::adopt(Finding finding) { result_.findings.push_back(std::move(finding)); }
void Ledger::doubt(Finding finding) { doubts_.push_back(std::move(finding)); }

bool Ledger::has(Outcome outcome) const {
  return std::ranges::count(result_.findings, outcome, &Finding::outcome) > 0;
}

void Ledger::expect_defects_of(const std::string& subject, const std::string& version) {
  for (const KnownDefect& defect : lane_.defects) {
    if (defect.applies_to(assignment_.name, subject, version)) defects_.push_back(defect);
  }
}

void Ledger::expect_defect(const std::string& cause, const std::string& reason) {
  const auto same = [&](const KnownDefect& one) { return one.causes.front().text == cause; };
  if (std::ranges::none_of(defects_, same))
    defects_.push_back({.causes = {{cause}}, .reason = reason});
}

void Ledger::question_a_pass() {
  if (!clean()) return;
  if (const auto lack = LackOfWitness(result_.witnesses)) add(*lack, assignment_.place);
  for (const Finding& finding : doubts_) add(finding, assignment_.place);
  if (!clean()) return;
  const auto gone = std::ranges::find(defects_, false, &KnownDefect::intermittent);
  if (gone == defects_.end()) return;
  const std::string reason = gone->reason;
  defects_.clear();  // A reason may well quote its cause.
  add({Outcome::kFail, Layer::kProduct,
       "unexpected pass: this known defect did not show, so remove its entry: " + reason},
      assignment_.place);
}

const Result& Ledger::close() {
  Judge(result_, defects_);
  try {
    store();
  } catch (const HarnessError& error) {
    // Without its evidence, a pass is none.
    add({Outcome::kUntested, Layer::kHarness, error.what()}, assignment_.place);
    Judge(result_, defects_);
  }
  if (!result_.known) {
    for (const auto& [finding, place] : held_back_) show_(finding, place);
  }
  return result_;
}

void Ledger::store() {
  if (!timeline_) return;
  Redact(result_, timeline_->redactor());
  WriteResult(result_, timeline_->folder());
}

}  // namespace qa
