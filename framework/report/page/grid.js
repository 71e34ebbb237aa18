// The filters, and the grid of scenarios by targets.

const ROWS_AT_A_TIME = 300;
const STANDINGS = /** @type {Standing[]} */ (Object.keys(LABELS));
// In pixels. With less room than this, each row becomes a card.
const NAME_WIDTH = 380;
const TARGET_WIDTH = 112;

/** Lets a long name wrap between its words. @param {string} name */
function breakable(name) {
  return name.split(/(?<=[a-z./])(?=[A-Z])|(?<=\/)/).flatMap((word) => [word, element('wbr')]);
}

/** @param {Scenario[]} scenarios */
function talliesOf(scenarios) {
  return STANDINGS.map((standing) => ({standing, count: scenarios.filter((one) => one.standing === standing).length}))
    .filter(({count}) => count > 0);
}

function chosenStandings() {
  return parameter('outcome').split(',').filter(Boolean);
}

/** Each word of the search must occur, in any order. @returns {(scenario: Scenario) => boolean} */
function currentFilter() {
  const words = parameter('q').toLowerCase().split(/\s+/).filter(Boolean);
  const [standings, lane] = [chosenStandings(), parameter('lane')];
  return (scenario) => {
    if (standings.length > 0 && !standings.includes(scenario.standing)) return false;
    if (lane !== '' && lane !== scenario.lane) return false;
    const text = words.length > 0 ? `${scenario.lane} ${scenario.name} ${scenario.why}`.toLowerCase() : '';
    return words.every((word) => text.includes(word));
  };
}

function filtersView() {
  const outcomes = element('div.choices', {id: 'outcomes', role: 'group', 'aria-label': 'Filter by outcome'});
  const lanes = /** @type {HTMLSelectElement} */ (element('select', {id: 'lane', 'aria-label': 'Filter by lane'}));
  const search = /** @type {HTMLInputElement} */ (element('input',
    {id: 'search', type: 'search', placeholder: 'Name, target or cause', 'aria-label': 'Search'}));
  lanes.addEventListener('change', () => choose({lane: lanes.value}));
  search.addEventListener('input', () => choose({q: search.value}));
  return {
    node: element('div.filters', {role: 'search'}, outcomes, lanes, search),
    /** @param {Scenario[]} scenarios */
    show(scenarios) {
      const chosen = chosenStandings();
      fill(outcomes, talliesOf(scenarios).map(({standing, count}) => button(`button.${standing}`,
        {'aria-pressed': String(chosen.includes(standing)), 'data-key': standing, title: MEANINGS[standing] ?? ''},
        `${count} ${LABELS[standing]}`,
        () => choose({outcome: STANDINGS.filter((one) => chosen.includes(one) !== (one === standing)).join(',')}))));
      const names = new Set([...scenarios.map(({lane}) => lane), parameter('lane')].filter(Boolean));
      fill(lanes, new Option('All lanes', ''), [...names].map((lane) => new Option(printable(lane), lane)));
      lanes.value = parameter('lane');
      if (search.value !== parameter('q')) search.value = parameter('q');
    },
  };
}

/** @param {Scenario | null} scenario @param {string} target @param {boolean} matches */
function gridCell(scenario, target, matches) {
  if (!scenario) return element('td.absent.faint', {title: 'It does not apply to this target, or was not selected'}, 'n/a');
  const label = LABELS[scenario.standing];
  return element(matches ? 'td' : 'td.unmatched', {},
    element(`a.badge.${scenario.standing}`,
      {href: linkTo(keyOf(scenario)), 'aria-label': `${scenario.name}: ${label}`, 'data-key': keyOf(scenario), 'data-target': target},
      label),
    scenario.duration_ms > 0 && element('small', {}, ` ${duration(scenario.duration_ms)}`));
}

/** @param {Grid} grid @param {Row} row @param {(scenario: Scenario) => boolean} passes @param {Source} source */
function gridRow(grid, row, passes, source) {
  const cells = row.cells.map((index) => index === null ? null : grid.scenarios[index]);
  const [worst] = cells.flatMap((one) => one && passes(one) ? [one] : [])
    .sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing));
  // The badges lead to the same, so the keyboard need not stop here.
  const link = {href: linkTo(keyOf(worst)), tabindex: '-1'};
  return element('tr', {},
    element('th', {scope: 'row'}, source.rowControls?.(row),
      element('a.name', link, breakable(row.name)), ' ', element('small', {}, row.lane),
      worst.why && element('a.why', {...link, title: worst.why}, worst.why)),
    cells.map((one, column) => gridCell(one, grid.columns[column].name, one !== null && passes(one))));
}

/** @param {HTMLElement} node @param {Source} source */
function gridView(node, source) {
  const filters = filtersView();
  const table = element('table', {id: 'grid', 'aria-label': 'Scenarios by target'});
  const status = element('span', {id: 'shown', role: 'status'});
  const lost = element('p.notice', {role: 'alert', hidden: ''});
  const more = element('button', {id: 'more'}, 'Show more');
  const clear = button('button', {}, 'Clear the filters', () => choose({q: '', lane: '', outcome: ''}));
  fill(node, lost, filters.node, element('div.card', {}, table), element('p.paging', {}, status, ' ', more, clear));
  /** @type {Grid | null} */
  let shownGrid = null;
  let shownFilters = '';
  let limit = ROWS_AT_A_TIME;

  const fitWidth = () =>
    table.classList.toggle('cards', node.clientWidth < NAME_WIDTH + TARGET_WIDTH * (shownGrid?.columns.length ?? 0));
  addEventListener('resize', fitWidth);

  /** @param {Grid} grid */
  function showRows(grid) {
    const passes = currentFilter();
    const rows = grid.rows.filter(({cells}) => cells.some((index) => index !== null && passes(grid.scenarios[index])));
    fill(table,
      element('thead', {}, element('tr', {}, element('th', {scope: 'col'}, 'Scenario'), grid.columns.map(({name, version}) =>
        element('th', {scope: 'col'}, name || 'no target', version && element('small', {}, version))))),
      element('tbody', {}, rows.slice(0, limit).map((row) => gridRow(grid, row, passes, source))));
    fill(status, rows.length === 0 ? 'No scenario matches.' :
      `Showing ${Math.min(limit, rows.length).toLocaleString('en')} of ${counted(rows.length, 'row')}.`);
    more.hidden = limit >= rows.length;
    clear.hidden = linkTo('') === '#';
    more.onclick = () => {
      limit += ROWS_AT_A_TIME;
      showRows(grid);
      table.querySelectorAll('tbody tr')[limit - ROWS_AT_A_TIME].querySelector(/** @type {'a'} */ ('td a'))?.focus();
    };
  }

  /** @param {Grid} grid @param {boolean} found Whether the scenario that the address names exists. */
  return (grid, found) => {
    lost.hidden = found || view.scenario === '';
    fill(lost, `The link names ${view.scenario}, which is not among these scenarios. `,
      element('a', {href: `#?${new URLSearchParams({q: view.scenario.split('/')[1] ?? view.scenario})}`}, 'Search for its name'));
    const filtersChanged = linkTo('') !== shownFilters;
    if (filtersChanged) limit = ROWS_AT_A_TIME;
    if (filtersChanged || grid !== shownGrid) {
      [shownGrid, shownFilters] = [grid, linkTo('')];
      filters.show(grid.scenarios);
      showRows(grid);
    }
    for (const link of table.querySelectorAll('td a')) {
      link.ariaCurrent = String(link.getAttribute('data-key') === printable(view.scenario));
    }
    fitWidth();
  };
}
