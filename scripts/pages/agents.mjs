// Prints the tables of docs/agents.md. Its input is the output of `qa-lanes list --json`.
// Usage: node agents.mjs SOURCE_FOLDER TARGET,TARGET...
import { existsSync, readFileSync } from "node:fs";

/** @typedef {{name: string, targets: string[], not_applicable: Record<string, string>}} Scenario */
/** @typedef {{scenario: string, target: string | string[], reason: string, intermittent?: boolean}} Entry */
/** @typedef {{lane: string, entry: Entry, targets: string[]}} Defect */

const [root, names] = process.argv.slice(2);
const targets = names.split(",");

/** @param {string | number} file */
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

/** @param {string[]} cells */
const row = (cells) => `| ${cells.join(" | ")} |`;

/** @param {string[]} titles */
const header = (titles) => [row(titles), `|${"---|".repeat(titles.length)}`];

/** @param {string} target @returns {string} */
function versionOf(target) {
  const folder = `${root}/targets/${target}`;
  if (!existsSync(`${folder}/package.json`)) return versionOf(readJson(`${folder}/target.json`).extends);
  const pins = readJson(`${folder}/package.json`);
  return pins.version ?? Object.values(pins.dependencies)[0];
}

/** @param {string} lane @returns {Defect[]} */
function defectsOf(lane) {
  const file = `${root}/lanes/${lane}/known-defects.json`;
  /** @type {Entry[]} */
  const entries = existsSync(file) ? readJson(file).defects : [];
  return entries
    .map((entry) => ({ lane, entry, targets: [entry.target].flat().filter((name) => targets.includes(name)) }))
    .filter((defect) => defect.targets.length > 0);
}

/** @type {{name: string, scenarios: Scenario[]}[]} */
const lanes = readJson(0).lanes;
const defects = lanes.flatMap((lane) => defectsOf(lane.name));

/** @param {Scenario} scenario @param {string} target */
function cell(scenario, target) {
  if (target in scenario.not_applicable) return "n/a";
  if (!scenario.targets.includes(target)) return "skipped";
  const index = defects.findIndex(
    (defect) => defect.targets.includes(target) && `${scenario.name}/`.startsWith(`${defect.entry.scenario}/`),
  );
  return index < 0 ? "✓" : `**defect ${index + 1}**`;
}

/** @param {Defect} defect @param {number} index */
function defectRow({ lane, entry, targets: having }, index) {
  return row([
    String(index + 1),
    having.map((target) => `${target} ${versionOf(target)}`).join(", "),
    entry.reason + (entry.intermittent ? " It depends on timing, and does not show in every run." : ""),
    `\`QA_STRICT=1 QA_TARGETS=${having[0]} scripts/lanes -L ${lane} -R ${entry.scenario}\``,
  ]);
}

console.log(
  [
    "## Behaviours",
    "",
    ...header(["Scenario", ...targets.map((target) => `${target} ${versionOf(target)}`)]),
    ...lanes
      .flatMap((lane) => lane.scenarios)
      .map((scenario) => row([`\`${scenario.name}\``, ...targets.map((target) => cell(scenario, target))])),
    "",
    "## Known defects",
    "",
    ...header(["Defect", "Agent", "What is wrong", "The command that shows it"]),
    ...defects.map(defectRow),
  ].join("\n"),
);
