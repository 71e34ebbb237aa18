// An attempt's events: the chart, the same events as a list, and the selected one's content.

let timelinesMade = 0;

/** @param {TimelineEvent} event @returns {Child[]} */
function eventHeading(event) {
  return [
    element('small.time', {}, duration(event.t_ms)),
    badge(isAlarming(event) ? 'fail' : rowKind(event.row), event.row), element('b', {}, textOf(event.kind)),
  ];
}

/** Null unless it is JSON-RPC. @param {unknown} frame */
function frameGist(frame) {
  const {id, method, params, result, error} = membersOf(frame);
  if (typeof method === 'string') return `${method} ${textOf(params)}`;
  if (id === undefined || (result ?? error) === undefined) return null;
  return `${error ? 'error' : 'result'} ${textOf(error ?? result)}`;
}

/** An event's own summary often starts with what is the same each time. @param {TimelineEvent} event */
function eventGist({kind, summary, detail, reading}) {
  const text = kind === 'spawn' || kind === 'start' ? textOf(summary).replace(/(?<=^| )\/\S*\//g, '') :
    kind === 'sent' || kind === 'received' ? frameGist(detail) : reading?.messages.at(-1)?.text;
  return (text || textOf(summary)).slice(0, 200);
}

/** @param {(index: number) => void} chosen Called when the reader picks an event. */
function timelineView(chosen) {
  const id = `timeline${++timelinesMade}`;
  /** @type {TimelineEvent[]} */
  const events = [];
  let selected = -1;
  const list = element('div.events.card', {role: 'listbox', 'aria-label': 'Events', tabindex: '0'});
  const panel = element('div.event.card', {role: 'region', 'aria-label': 'Selected event', tabindex: '0'});
  const chart = chartView(pick);
  const body = element('div.timeline', {}, chart.node, list, panel);
  const node = element('section', {hidden: ''},
    element('h3', {}, 'Timeline ', element('small.hint', {}, 'The arrow keys, Home and End move between events.')), body);

  /** @param {number} index */
  function pick(index) {
    chosen(Math.max(0, Math.min(index, events.length - 1)));
    list.focus({preventScroll: true});
    body.scrollIntoView({block: 'nearest'});
  }

  list.addEventListener('keydown', (press) => {
    const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -10, PageDown: 10,
      Home: -Infinity, End: Infinity}[press.key];
    if (step === undefined || press.altKey || press.ctrlKey || press.metaKey || press.shiftKey) return;
    press.preventDefault();
    pick(selected + step);
  });

  return {
    node,
    events,
    /** @param {TimelineEvent[]} more */
    add(more) {
      for (const event of more) {
        const index = events.push(event) - 1;
        const option = element('div', {role: 'option', id: `${id}-${index}`, 'aria-selected': 'false'},
          eventHeading(event), element('span', {}, eventGist(event)));
        option.addEventListener('click', () => pick(index));
        list.append(option);
      }
      node.hidden = events.length === 0;
      if (more.length > 0) chart.show(events);
    },
    /** @param {number} index */
    select(index) {
      if (index === selected || !events[index]) return;
      if (selected >= 0) {
        chart.mark(selected, false);
        list.children[selected].ariaSelected = 'false';
      }
      selected = index;
      const option = /** @type {HTMLElement} */ (list.children[index]);
      option.ariaSelected = 'true';
      list.setAttribute('aria-activedescendant', option.id);
      chart.mark(index, true);
      reveal(option, list);
      fill(panel, element('header', {}, eventHeading(events[index])), eventContent(events, index));
      panel.scrollTop = 0;
    },
  };
}
