// The open scenario, on one target or on two side by side.

/** A flaky PASS opens on what went wrong. @param {Scenario} scenario */
function attemptToOpen({standing, attempts, deciding}) {
  if (standing !== 'flaky') return deciding;
  return attempts.map(({outcome}) => outcome === 'FAIL' || outcome === 'UNTESTED').lastIndexOf(true);
}

/** One scenario on one target, with a button for each attempt.
 * @param {Source} source @param {string} side As in attemptView(). */
function sideView(source, side) {
  const [top, body] = [element('div'), element('div')];
  /** @type {ReturnType<attemptView> | null} */
  let shown = null;
  let shownKey = '';

  function clear() {
    shown?.stop();
    [shown, shownKey] = [null, ''];
    fill(body);
  }

  /** @param {Scenario} scenario @param {string} title Empty unless another stands beside it. */
  function show(scenario, title) {
    const named = parameter(`attempt${side}`);
    const exists = Boolean(scenario.attempts[Number(named) - 1]);
    const index = exists ? Number(named) - 1 : attemptToOpen(scenario);
    fill(top,
      title && element('h3.side-title', {}, title, ' ', badge(scenario.standing, LABELS[scenario.standing])),
      named && !exists && element('p.notice', {role: 'alert'}, `This scenario has no attempt ${named}.`),
      scenario.standing === 'flaky' && element('p.notice', {}, `Flaky: ${scenario.why.split('\n')[0]}`),
      scenario.attempts.length > 1 && element('div.choices', {role: 'group', 'aria-label': 'Attempts'},
        scenario.attempts.map(({outcome}, at) => button(`button.${outcome.toLowerCase()}`,
          {'aria-pressed': String(at === index), 'data-key': `${at}`}, `Attempt ${at + 1}: ${outcome}`,
          () => choose({[`attempt${side}`]: `${at + 1}`, [`event${side}`]: ''})))));
    const key = `${keyOf(scenario)} ${scenario.attempts[index] ? index : scenario.standing}`;
    if (key === shownKey) return shown?.showChosenEvent();
    clear();
    shownKey = key;
    shown = scenario.attempts[index] ? attemptView(scenario, index, source, side) : null;
    fill(body, shown ? shown.node : source.unattempted(scenario));
  }
  return {node: element('div.side', {}, top, body), show, clear};
}

/** @param {HTMLElement} node @param {Source} source */
function scenarioView(node, source) {
  const [header, targets] = [element('header'), element('div')];
  const [first, second] = [sideView(source, ''), sideView(source, '2')];
  fill(node, header, targets, element('div.sides', {}, first.node, second.node));
  let shownKey = '';

  /** @param {Scenario} scenario @param {{target: string, scenario: Scenario}[]} siblings */
  function showTargets(scenario, siblings) {
    const beside = parameter('with');
    const others = siblings.filter((one) => one.scenario !== scenario);
    const select = /** @type {HTMLSelectElement} */ (element('select', {'aria-label': 'Compare with', 'data-key': 'with'},
      new Option('Compare with\u2026', ''),
      others.map(({target}) => new Option(`Beside ${printable(target)}`, target, false, target === beside))));
    select.addEventListener('change', () => choose({with: select.value, attempt2: '', event2: ''}));
    fill(targets, others.length > 0 && element('nav.choices', {'aria-label': 'Targets'},
      siblings.map(({target, scenario: one}) => element(`a.${one.standing}`,
        {href: linkTo(keyOf(one)), 'aria-current': String(one === scenario), 'data-key': `on ${target}`},
        element('span', {}, `${target} `), LABELS[one.standing])), select),
    beside && !others.some(({target}) => target === beside) &&
      element('p.notice', {role: 'alert'}, `This scenario has no other result on ${beside}.`));
    return others.find(({target}) => target === beside);
  }

  /** Shows the scenario that the address names, and returns whether there is one. @param {Grid} grid */
  return (grid) => {
    const index = view.scenario ? grid.scenarios.findIndex((one) => keyOf(one) === view.scenario) : -1;
    const row = index < 0 ? null : grid.rows.find(({cells}) => cells.includes(index));
    if (shownKey !== view.scenario) node.scrollTop = 0;
    shownKey = view.scenario;
    if (!row) {
      first.clear();
      second.clear();
      return false;
    }
    const scenario = grid.scenarios[index];
    const siblings = row.cells.flatMap((cell, column) =>
      cell === null ? [] : [{target: grid.columns[column].name, scenario: grid.scenarios[cell]}]);
    fill(header, badge(scenario.standing, LABELS[scenario.standing]),
      element('h2', {id: 'scenario-name'}, breakable(scenario.name), ' ', element('small', {}, scenario.lane)),
      source.scenarioControls?.(scenario),
      button('button', {'data-key': 'close'}, 'Close', () => navigate(linkTo(''))));
    const other = showTargets(scenario, siblings);
    node.classList.toggle('comparing', Boolean(other));
    second.node.hidden = !other;
    first.show(scenario, other ? grid.columns[row.cells.indexOf(index)].name : '');
    if (other) second.show(other.scenario, other.target);
    else second.clear();
    return true;
  };
}
