// The data that the report and the live page get. For the type checker only.

/** @typedef {'fail' | 'untested' | 'known' | 'flaky' | 'skipped' | 'pass' | 'running' | 'queued' | 'idle'} Standing */
/** @typedef {'PASS' | 'FAIL' | 'UNTESTED' | 'SKIPPED' | 'RUNNING'} Outcome */

/**
 * @typedef {object} Overview
 * @property {string} verdict
 * @property {string} counts
 * @property {string[]} reasons
 * @property {string[]} notes
 * @property {string} run
 * @property {Record<string, unknown>[]} tables
 * @property {number} grid Its number on the shelf.
 */

/** @typedef {{scenarios: Scenario[], columns: {name: string, version: string}[], rows: Row[]}} Grid */
/** @typedef {{lane: string, name: string, cells: (number | null)[]}} Row Cells index `scenarios`. */

/**
 * @typedef {object} Scenario
 * @property {string} name
 * @property {string} lane
 * @property {Standing} standing
 * @property {string} why
 * @property {number} duration_ms
 * @property {boolean} [has_sections]
 * @property {Attempt[]} attempts
 * @property {number} deciding The index of the attempt that decides.
 * @property {string} [rerun] If it was planned and has no attempt.
 */

/**
 * @typedef {object} Attempt
 * @property {Outcome} outcome
 * @property {string} folder
 * @property {number} [record] In a report, the numbers of its parts on the shelf.
 * @property {number} [trace]
 * @property {string} [id] On the live page.
 */

/**
 * What is new in an attempt. The last update has `record`, which is null if it did not fit.
 * @typedef {object} Update
 * @property {TimelineEvent[]} [events]
 * @property {Record<string, string>} [screens] An SVG for each terminal.
 * @property {{name: string, bytes: number, text: string}[]} [files]
 * @property {AttemptRecord | null} [record]
 * @property {string} [trouble]
 */

/**
 * What the report and the live page each do in their own way.
 * @typedef {object} Source
 * @property {(attempt: Attempt, take: (update: Update) => void) => () => void} follow Returns how to stop.
 * @property {(scenario: Scenario) => Child[]} unattempted What to show for a scenario with no attempt.
 * @property {(scenario: Scenario) => Child} [scenarioControls]
 * @property {(row: Row) => Child} [rowControls]
 * @property {(action: string, content: object) => Promise<string>} [act] Gives the refusal, if any.
 */

/**
 * @typedef {object} AttemptRecord
 * @property {Outcome} outcome
 * @property {string} reason
 * @property {{outcome: Outcome, layer: string, cause: string}[]} findings
 * @property {boolean} finished
 * @property {boolean} known
 * @property {string} known_reason
 * @property {string} location
 * @property {string[]} tags
 * @property {string} started_at
 * @property {number} duration_ms
 * @property {{name: string, binary: string, version: string, sha256: string}} target
 * @property {Witness[]} witnesses
 * @property {{name: string, observed: unknown}[]} observations
 * @property {unknown} isolation
 * @property {unknown} cleanup
 * @property {unknown} sections
 * @property {string} rerun
 */

/** @typedef {{name: string, observed: unknown, held: boolean, expected: string, location: string, turned_by?: string[]}} Witness */
/** @typedef {{t_ms: number, row: string, kind: unknown, summary: unknown, detail: unknown, reading?: Reading}} TimelineEvent */

/** @typedef {{model: string, system: string, tools: Tool[], messages: Message[], continues: boolean}} Reading */
/** @typedef {{name: string, description: string, parameters: unknown, deferred: boolean}} Tool */
/** @typedef {{name: string, arguments: unknown, id: string}} Call */
/** @typedef {{role: string, text: string, calls: Call[], call_id?: string, sender?: string, failed?: boolean, images?: number}} Message */
/** @typedef {Node | string | null | false | undefined} Child */
