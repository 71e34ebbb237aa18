// The chapters that come from an attempt's result.json.

/** @type {Partial<Record<Standing, string>>} */
const MEANINGS = {
  pass: 'Every witness held.',
  fail: 'The agent did something other than the scenario demands.',
  untested: 'The scenario reached no conclusion: a wait expired, it was stopped, or the script or ' +
    'the machine was at fault. That says nothing for or against the agent. Mend the cause, and run it again.',
  known: 'It failed as a known defect predicts.',
  flaky: 'It passed after an attempt that did not.',
  skipped: 'Something that it needs is missing here. The cause says how to get it.',
};

/** What the verdict says of it, such as that it was stepped. @param {AttemptRecord} record */
function noteLines(record) {
  return Object.values(membersOf(record.sections)).map(membersOf).filter(({kind}) => kind === 'note')
    .map(({title}) => element('p.notice', {}, `Note: ${textOf(title)}`));
}

/** @param {AttemptRecord} record */
function causeChapter(record) {
  /** @param {Outcome} outcome @param {string} text */
  const cause = (outcome, text) => element(`pre.cause.${outcome.toLowerCase()}`, {}, text);
  const told = record.findings.some((finding) => finding.cause === record.reason);
  return chapter('Cause', [
    !told && record.reason && cause(record.outcome, record.reason),
    ...record.findings.flatMap((finding) => [
      element('small', {}, `${finding.outcome} in the ${finding.layer}`),
      cause(finding.outcome, finding.cause),
    ]),
    record.known && element('p', {}, badge('known', 'Known defect'), ` ${record.known_reason}`),
    record.outcome === 'UNTESTED' && element('p.faint', {}, `UNTESTED: ${MEANINGS.untested}`),
  ]);
}

/** @param {Child[]} title @param {unknown} observed */
function withPreview(title, observed) {
  return [...title, element('code.faint', {}, JSON.stringify(observed).slice(0, 200))];
}

/** @param {Witness} witness */
function witnessEntry(witness) {
  const title = [
    witness.held ? badge('pass', 'held') : badge('fail', 'did not hold'),
    element('span', {}, witness.name),
  ];
  return disclosure(withPreview(title, witness.observed), () => definitions([
    ['Expected', witness.expected], ['Observed', valueBlock(witness.observed)],
    ['Source', witness.location],
    ['Turned by', witness.turned_by ? witness.turned_by.join('; ') || 'No mutant made it fail.' : ''],
  ]), !witness.held);
}

/** @param {string} command */
function commandBlock(command) {
  const text = valueBlock(command);
  const copy = element('button', {}, 'Copy');
  copy.addEventListener('click', async () => {
    getSelection()?.selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(command);
      fill(copy, 'Copied');
    } catch {
      fill(copy, 'Selected');
    }
  });
  return element('div.command', {}, text, copy);
}

/** @param {AttemptRecord} record */
function cleanupChapter(record) {
  /** @param {unknown} entry */
  const line = (entry) => {
    const {pid, command_line: commandLine} = membersOf(entry);
    return commandLine === undefined ? textOf(entry) : `pid ${textOf(pid)}: ${textOf(commandLine)}`;
  };
  const {survivors, ...rest} = membersOf(record.cleanup);
  return chapter('Cleanup receipt', [definitions([
    ['survivors', listOf(survivors).map(line).join('\n') ||
      (record.finished ? 'none' : 'unknown: the attempt did not finish')],
    ...Object.entries(rest).map(([name, value]) => /** @type {[string, Child]} */ (
      [name.replaceAll('_', ' '), [value ?? []].flat().map(line).join('\n')])),
  ])]);
}

/** @param {AttemptRecord} record @param {string} folder */
function factsChapter(record, folder) {
  const isolation = Object.entries(membersOf(record.isolation)).filter(([, value]) => value !== '');
  return chapter('This attempt', [definitions([
    ['Started', record.started_at], ['Duration', record.finished && duration(record.duration_ms)],
    ['Source', record.location], ['Tags', record.tags.join(', ')],
    ['Target', `${record.target.name} ${record.target.version}`.trim()],
    ['Binary', record.target.binary], ['SHA-256', record.target.sha256],
    ['Isolation', isolation.map(([name, value]) => `${name}: ${textOf(value)}`).join(', ')],
    ['Evidence', folder],
  ])]);
}

/** All but the cause.
 * @param {AttemptRecord} record @param {Child} files @param {string} folder @returns {Child[]} */
function recordChapters(record, files, folder) {
  return [
    chapter('Witnesses', record.witnesses.map(witnessEntry)),
    chapter('Observations', record.observations.map(({name, observed}) =>
      disclosure(withPreview([element('span', {}, name)], observed), () => valueBlock(observed)))),
    chapter('Rerun', [record.rerun && commandBlock(record.rerun)]),
    ...sectionChapters(record.sections),
    files,
    cleanupChapter(record),
    factsChapter(record, folder),
  ];
}
