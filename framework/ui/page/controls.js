// What to run and how: the buttons, the settings and the ticks in the list.

/** @param {(action: string, content: object) => void} request @param {() => Grid} currentGrid */
function controlsView(request, currentGrid) {
  /** @type {Set<string>} */
  const tickedRows = new Set();
  /** @type {Set<string>} */
  const untickedTargets = new Set();
  const [run, runFailed, stop] =
    ['run', 'run-failed', 'stop'].map((id) => /** @type {HTMLButtonElement} */ (byId(id)));
  const [hold, rerunSaved] = ['hold', 'rerun_saved'].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
  const model = /** @type {HTMLSelectElement} */ (byId('model'));

  /** @param {Row[]} rows */
  function getScenariosOnTickedTargets(rows) {
    const {columns, scenarios} = currentGrid();
    return rows.flatMap(({cells}) => cells.flatMap((cell, column) =>
      cell === null || untickedTargets.has(columns[column].name) ? [] : [scenarios[cell]]));
  }

  /** The ticked rows, or with none all that the filters show, on the ticked targets. */
  function selection() {
    const {rows} = currentGrid();
    const ticked = rows.filter(({name}) => tickedRows.has(name));
    const all = getScenariosOnTickedTargets(ticked.length > 0 ? ticked : rows);
    return ticked.length > 0 ? {word: 'selected', all} : {word: 'shown', all: all.filter(currentFilter())};
  }

  const failed = () =>
    getScenariosOnTickedTargets(currentGrid().rows).filter(({standing}) => standing === 'fail' || standing === 'untested');
  /** @param {Scenario[]} scenarios */
  const launch = (scenarios) => request('run', {scenarios: scenarios.map(({name}) => name)});

  function showCounts() {
    const {word, all} = selection();
    fill(run, `Run ${all.length} ${word}`);
    run.disabled = all.length === 0;
    fill(runFailed, failed().length > 0 ? `Run ${failed().length} failed` : 'Run failed');
    runFailed.disabled = failed().length === 0;
  }

  /** @param {string} label @param {Set<string>} names @param {string} name
   * @param {boolean} holdsTicked Whether `names` are the ticked ones, or else the others. */
  function tick(label, names, name, holdsTicked) {
    const box = /** @type {HTMLInputElement} */ (element('input', {type: 'checkbox', 'aria-label': label, 'data-key': label}));
    box.checked = names.has(name) === holdsTicked;
    box.addEventListener('change', () => {
      if (!names.delete(name)) names.add(name);
      showCounts();
    });
    return box;
  }

  run.addEventListener('click', () => launch(selection().all));
  runFailed.addEventListener('click', () => launch(failed()));
  stop.addEventListener('click', () => request('stop', {}));
  byId('list-again').addEventListener('click', () => request('list', {}));
  for (const box of [hold, rerunSaved]) box.addEventListener('change', () => request('settings', {[box.id]: box.checked}));
  // The server starts the runs on save, so it needs the ticks too.
  byId('targets').addEventListener('change', () => request('settings', {excluded_targets: [...untickedTargets]}));
  model.addEventListener('change', () => request('settings', {model: model.value}));

  return {
    showCounts,
    /** @param {SessionState} state */
    show({grid, settings, stopping}) {
      [hold.checked, rerunSaved.checked, model.value] = [settings.hold, settings.rerun_saved, settings.model];
      untickedTargets.clear();
      for (const name of settings.excluded_targets) untickedTargets.add(name);
      stop.disabled = !grid.scenarios.some(({standing}) => standing === 'running');
      fill(stop, stopping ? 'Kill' : 'Stop');
      fill(byId('targets'), element('span.faint', {}, 'Run on'), grid.columns.map(({name}) =>
        element('label', {}, tick(`Run on ${name || 'no target'}`, untickedTargets, name, false), name || 'no target')));
    },
    /** @param {Row} row */
    rowControls: ({name}) => tick(`Select ${name}`, tickedRows, name, true),
    /** @param {Scenario} scenario */
    scenarioControls: (scenario) => button('button', {'data-key': 'run'}, 'Run', () => launch([scenario])),
  };
}
