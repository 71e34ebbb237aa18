// The live page: the list beside the open scenario, both fed by `qa-lanes ui`.

const GONE = 'qa-lanes ui cannot be reached. If it was closed, start it again and open the URL that it prints.';

/** @type {SessionState | null} */
let session = null;
/** Whether each scenario is opened as it starts. Opening another by hand ends that. */
let following = false;
let followedAttempt = '';

/** Each request carries the token of the page's own address. @param {string} path */
function endpoint(path, more = '') {
  return `${path}${location.search}${more}`;
}

/** @param {string} action @param {object} content */
async function act(action, content) {
  try {
    const answer = await fetch(endpoint(action), {method: 'POST', body: JSON.stringify(content)});
    return await answer.text();
  } catch {
    return GONE;
  }
}

/** @param {string[]} more */
function showProblems(...more) {
  fill(byId('problems'), [...session?.problems ?? [], ...more].map((text) => text && element('p.notice', {}, text)));
}

function currentGrid() {
  return session?.grid ?? {scenarios: [], columns: [], rows: []};
}

const controls = controlsView(async (action, content) => {
  following ||= action === 'run';
  showProblems(await act(action, content));
}, currentGrid);

/** @type {Source} */
const liveEvidence = {
  follow(attempt, take) {
    const stream = new EventSource(endpoint('attempt', `&id=${attempt.id}`));
    stream.onmessage = ({data}) => take(JSON.parse(data));
    // It also ends so after the last update. Opened again, it would repeat every event.
    stream.onerror = () => stream.close();
    return () => stream.close();
  },
  unattempted: ({standing}) => [element('p.faint', {},
    standing === 'queued' ? 'It is waiting for its turn.' : 'It has not run since qa-lanes ui was started.')],
  scenarioControls: controls.scenarioControls,
  rowControls: controls.rowControls,
  act,
};

const showOpenScenario = scenarioView(byId('scenario'), liveEvidence);
const showList = gridView(byId('scenarios'), liveEvidence);
let lastOpen = '';

function showLivePage() {
  if (!session) return;
  const found = showOpenScenario(session.grid);
  const running = session.grid.scenarios.find(({standing}) => standing === 'running');
  byId('scenario').hidden = !found;
  byId('welcome').hidden = found;
  showList(session.grid, found);
  controls.showCounts();
  if (view.scenario === lastOpen) return;
  following = running !== undefined && keyOf(running) === view.scenario;
  // On a narrow screen, what had the focus is now hidden.
  if (!found) focusKey(byId('list'), printable(lastOpen));
  else if (byId('list').offsetWidth === 0) focusKey(byId('scenario'), 'close');
  lastOpen = view.scenario;
}

/** @param {SessionState} state */
function takeState(state) {
  const isFirst = session === null;
  session = state;
  controls.show(state);
  showProblems();
  fill(byId('evidence'), `The evidence is in ${state.evidence}`);
  const running = state.grid.scenarios.find(({standing}) => standing === 'running');
  document.title = running ? `${running.name} - QA Lanes` : 'QA Lanes';
  const attempt = running?.attempts.at(-1)?.id ?? '';
  const hasStarted = running && attempt !== followedAttempt;
  followedAttempt = attempt;
  const isOpen = running && keyOf(running) === view.scenario;
  if (hasStarted && isOpen && !isFirst) choose({attempt: '', event: ''});
  else if (hasStarted && !isOpen && (following || view.scenario === '')) navigate(linkTo(keyOf(running)));
  else showLivePage();
}

followAddress(showLivePage);
const stateStream = new EventSource(endpoint('state'));
stateStream.addEventListener('message', ({data}) => takeState(JSON.parse(data)));
stateStream.addEventListener('error', () => showProblems(GONE));
addEventListener('keydown', ({key, target}) => {
  const isTyping = target instanceof HTMLInputElement && target.type !== 'checkbox';
  if (key === 'Escape' && view.scenario && !isTyping) navigate(linkTo(''));
});
