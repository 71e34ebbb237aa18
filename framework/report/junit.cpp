#include <map>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "report/reports.h"
#include "report/summary.h"
#include "report/text.h"

namespace qa::report {
namespace {

using Scenarios = std::vector<const ScenarioHistory*>;

void SetAttribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = Printable(value).c_str();
}

void SetTime(pugi::xml_node node, double milliseconds) {
  SetAttribute(node, "time", fmt::format("{:.3f}", milliseconds / 1000));
}

void SetTotals(pugi::xml_node node, const Scenarios& scenarios) {
  std::map<Standing, std::size_t> counts;
  double milliseconds = 0;
  for (const ScenarioHistory* scenario : scenarios) {
    ++counts[StandingOf(*scenario)];
    milliseconds += static_cast<double>(scenario->last().duration_ms);
  }
  node.append_attribute("tests") = scenarios.size();
  node.append_attribute("failures") = counts[Standing::kFail];
  node.append_attribute("errors") = counts[Standing::kUntested];
  node.append_attribute("skipped") = counts[Standing::kSkipped] + counts[Standing::kKnown];
  SetTime(node, milliseconds);
}

void AddProperty(pugi::xml_node properties, const char* name, std::string_view value) {
  const pugi::xml_node property = properties.append_child("property");
  SetAttribute(property, "name", name);
  SetAttribute(property, "value", value);
}

void SetLocation(pugi::xml_node test, std::string_view location) {
  const std::size_t colon = location.find_last_not_of("0123456789");
  if (colon >= location.size() - 1 || location.empty() || location[colon] != ':') return;
  SetAttribute(test, "file", location.substr(0, colon));
  SetAttribute(test, "line", location.substr(colon + 1));
}

void AddTestCase(pugi::xml_node suite, const ScenarioHistory& scenario) {
  pugi::xml_node test = suite.append_child("testcase");
  SetAttribute(test, "name", scenario.name);
  SetAttribute(test, "classname", scenario.lane);
  SetLocation(test, scenario.last().location);
  SetTime(test, static_cast<double>(scenario.last().duration_ms));
  const Standing standing = StandingOf(scenario);
  if (standing == Standing::kPass) return;
  const std::string label = LabelOf(standing) + ": ";
  if (standing == Standing::kFlaky) {
    test.append_child("system-out").text() = (label + Account(scenario)).c_str();
    return;
  }
  const bool skipped = standing == Standing::kSkipped || standing == Standing::kKnown;
  const char* problem = standing == Standing::kFail ? "failure" : "error";
  const pugi::xml_node element = test.append_child(skipped ? "skipped" : problem);
  SetAttribute(element, "message", label + OneLine(Explanation(scenario)));
  if (!skipped) SetAttribute(element, "type", LabelOf(standing));
  element.text() = Account(scenario).c_str();
}

}  // namespace

std::string JunitReport(const MergedRun& run, const Verdict& verdict) {
  Scenarios all;
  std::map<std::string, Scenarios> lanes;
  for (const ScenarioHistory& scenario : run.scenarios) {
    all.push_back(&scenario);
    lanes[scenario.lane].push_back(&scenario);
  }
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  SetAttribute(declaration, "version", "1.0");
  SetAttribute(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("testsuites");
  SetAttribute(root, "name", "QA Lanes");
  SetTotals(root, all);
  for (const auto& [lane, scenarios] : lanes) {
    pugi::xml_node suite = root.append_child("testsuite");
    SetAttribute(suite, "name", lane.empty() ? "unknown lane" : lane);
    SetTotals(suite, scenarios);
    const pugi::xml_node properties = suite.append_child("properties");
    AddProperty(properties, "verdict", NameOf(verdict.decision));
    AddProperty(properties, "run", run.id);
    for (const ScenarioHistory* scenario : scenarios) AddTestCase(suite, *scenario);
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return std::move(xml).str();
}

}  // namespace qa::report
