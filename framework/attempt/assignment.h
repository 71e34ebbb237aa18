// What a front end, such as GoogleTest's macros, asks an Attempt to do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "attempt/known_defects.h"
#include "evidence/result.h"
#include "evidence/run.h"
#include "qa/process.h"
#include "target/catalog.h"

namespace qa {

struct SourcePlace {
  std::string file;
  int line = 0;

  std::string text() const { return file + ":" + std::to_string(line); }
};

// What all the scenarios of one lane process share.
struct LaneContext {
  std::string name;
  Catalog catalog;
  Run run;
  std::vector<KnownDefect> defects;
  std::vector<TargetGap> missing_targets;
};

// One scenario on one target.
struct Assignment {
  std::string scenario;  // Suite.Name
  std::string name;      // Suite.Name/case/target
  SourcePlace place;
  std::vector<std::string> tags;
  std::vector<std::string> needs;
  // "port:8080" and "socket:name", sorted so that two holders never deadlock.
  std::vector<std::string> locks;
  Duration timeout{};
  Network network = Network::kLoopback;
  bool needs_namespaces = false;
  bool needs_confinement = false;
  Json sections = Json::object();    // What its record starts with.
  std::vector<std::string> only_on;  // If there are any, it applies to no other target.
  std::optional<Target> target;      // With the capabilities that the scenario needs.
  std::string out_of_reach;          // Why it is SKIPPED without being tried.
  std::vector<TargetGap> not_applicable;
  std::vector<std::string> command;  // Runs it alone.
  // The same, but exactly once and with no other report, whatever the environment asks for.
  std::vector<std::string> mutant_command;
};

// The scenario once for each chosen target to which it applies. On one that lacks a need without
// saying why, it is out of reach. If it applies to none, there is one assignment without a target,
// whose record tells the verdict so.
std::vector<Assignment> OnEachTarget(Assignment scenario, const std::vector<Target>& chosen);
// How to bring an assignment that has a target within reach. This loads every known target.
std::string CureForLack(const Assignment& assignment, const Catalog& catalog);
// Those with no binary, each with the cure.
std::vector<TargetGap> MissingAmong(const std::vector<Target>& chosen);

}  // namespace qa
