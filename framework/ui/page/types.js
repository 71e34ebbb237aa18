// What session.cpp tells the page. For the type checker only.

/**
 * @typedef {object} SessionState
 * @property {Grid} grid
 * @property {{hold: boolean, model: string, rerun_saved: boolean, excluded_targets: string[]}} settings
 * @property {string[]} problems
 * @property {boolean} stopping
 * @property {string} evidence
 */
