// All that the reader has chosen is in the address, so a reload, Back and a link keep it:
//   #task/Task.Name/pi?q=words&attempt=2&event=14&with=codex

const FILTER_PARAMETERS = ['q', 'lane', 'outcome'];

/** `scenario` is "<lane>/<name>", or empty. */
const view = {scenario: '', parameters: new URLSearchParams()};
/** Each page sets it. */
let showView = () => {};

/** @param {Scenario} scenario */
function keyOf(scenario) {
  return `${scenario.lane}/${scenario.name}`;
}

/** @param {string} name */
function parameter(name) {
  return view.parameters.get(name) ?? '';
}

/** @param {string} scenario @param {URLSearchParams} parameters */
function fragmentOf(scenario, parameters) {
  const query = String(parameters);
  return `#${scenario.split('/').map(encodeURIComponent).join('/')}${query && `?${query}`}`;
}

/** With today's filters. @param {string} scenario @param {Record<string, string>} more */
function linkTo(scenario, more = {}) {
  const filters = [...view.parameters].filter(([name]) => FILTER_PARAMETERS.includes(name));
  return fragmentOf(scenario, new URLSearchParams([...filters, ...Object.entries(more)]));
}

/** @param {string} fragment */
function readFragment(fragment) {
  const [path, ...query] = fragment.slice(1).split('?');
  view.parameters = new URLSearchParams(query.join('?'));
  try {
    view.scenario = decodeURIComponent(path);
  } catch {
    view.scenario = path;
  }
}

/** @param {string} fragment */
function wholeAddress(fragment) {
  return location.href.split('#')[0] + (fragment === '#' ? '' : fragment);
}

/** Only opening a scenario adds to the history, and closing it takes that back.
 * @param {string} fragment */
function navigate(fragment) {
  const from = fragmentOf(view.scenario, view.parameters);
  const wasOpen = view.scenario !== '';
  readFragment(fragment);
  if (view.scenario && !wasOpen) history.pushState({from}, '', wholeAddress(fragment));
  else if (!view.scenario && wasOpen && history.state?.from === fragment) history.back();
  else history.replaceState(view.scenario ? history.state : null, '', wholeAddress(fragment));
  showView();
}

/** An empty value removes the parameter. @param {Record<string, string>} changes */
function choose(changes) {
  const parameters = new URLSearchParams(view.parameters);
  for (const [name, value] of Object.entries(changes)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  navigate(fragmentOf(view.scenario, parameters));
}

/** @param {() => void} show Shows `view`, now and whenever it changes. */
function followAddress(show) {
  showView = show;
  const follow = () => {
    readFragment(location.hash);
    show();
  };
  addEventListener('popstate', follow);
  // Not left to the browser, which would take the focus from the link.
  document.addEventListener('click', (click) => {
    const link = click.target instanceof Element ? click.target.closest('a') : null;
    if (!link || click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    navigate(link.hash || '#');
  });
  follow();
}
