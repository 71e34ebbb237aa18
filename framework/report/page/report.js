// The report: the verdict, the grid, and a scenario in a dialog.

const overview = /** @type {Overview} */ (JSON.parse(byId('overview').textContent ?? ''));

/** @type {Source} */
const storedEvidence = {
  follow(attempt, take) {
    let wanted = true;
    Promise.all([attempt.record, attempt.trace].map((number) => number === undefined ? null : shelved(number)))
      .then(([record, trace]) => /** @type {Update} */ ({record, ...membersOf(trace)}),
        (error) => ({trouble: `This page is damaged: ${error}`}))
      .then((update) => wanted && take(update));
    return () => { wanted = false; };
  },
  unattempted: (scenario) => [
    chapter('Cause', [
      element('pre.cause.untested', {}, scenario.why),
      element('p', {}, 'The plan has this scenario, but the evidence has no attempt at it. Its shard may have been ' +
        'cancelled, or its evidence not uploaded or not given to qa-lanes report. If ctest ran only a selection, ' +
        'make the plan with the same selection.'),
      element('p.faint', {}, `UNTESTED: ${MEANINGS.untested}`),
    ]),
    chapter('Run it in the build folder', [commandBlock(scenario.rerun ?? '')]),
  ],
};

/** @param {Scenario[]} scenarios */
function showVerdict(scenarios) {
  document.title = `${overview.verdict} - QA Lanes`;
  byId('verdict').className = overview.verdict.toLowerCase();
  fill(byId('verdict'),
    element('p.faint', {}, overview.run ? `QA Lanes, run ${overview.run}` : 'QA Lanes'),
    element('h1', {}, overview.verdict),
    overview.reasons.map((reason) => element('p.reason', {}, reason)),
    element('div.shares', {'aria-hidden': 'true'},
      talliesOf(scenarios).map(({standing, count}) => element(`span.${standing}`, {style: `flex: ${count}`}))),
    element('p', {}, overview.counts),
    overview.notes.map((note) => element('p.faint', {}, `Note: ${note}`)),
    disclosure(['What the outcomes mean'], () => element('dl', {}, STANDINGS.flatMap((standing) => MEANINGS[standing] ?
      [element('dt', {}, badge(standing, LABELS[standing])), element('dd', {}, MEANINGS[standing])] : []))));
}

/** @param {Scenario[]} scenarios */
function showExtras(scenarios) {
  const links = scenarios.filter((scenario) => scenario.has_sections).map((scenario) =>
    element('li', {}, element('a', {href: fragmentOf(keyOf(scenario), new URLSearchParams())}, scenario.name)));
  fill(byId('extras'),
    overview.tables.map((table) => chapter(textOf(table.title), [tableSection(table)])),
    chapter('Tables, plots and pictures', [links.length > 0 && element('ul', {}, links)]));
}

/** @param {Grid} grid */
function showReport(grid) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('scenario'));
  const showScenario = scenarioView(dialog, storedEvidence);
  const showGrid = gridView(byId('scenarios'), storedEvidence);
  showVerdict(grid.scenarios);
  showExtras(grid.scenarios);
  let found = false;
  dialog.addEventListener('close', () => found && !dialog.open && navigate(linkTo('')));
  followAddress(() => {
    found = showScenario(grid);
    showGrid(grid, found);
    if (!found) dialog.close();
    else if (!dialog.open) dialog.showModal();
  });
}

showVerdict([]);
shelved(overview.grid).then((grid) => showReport(/** @type {Grid} */ (grid)), (error) =>
  fill(byId('scenarios'), element('p.notice', {role: 'alert'}, `This page is damaged, or the browser is too old: ${error}`)));
