// An attempt's events on one clock, with a track for each row. Where marks would cover each other,
// the clock is stretched.

const ROW_KINDS = ['scenario', 'model', 'chat', 'mcp', 'client', 'terminal', 'process'];
// In pixels: from one mark to the next, from one tick to the next, and the least for the whole time.
const MARK_PITCH = 13;
const TICK_PITCH = 76;
const LEAST_CLOCK = 160;

/** @param {string} row */
function rowKind(row) {
  return ROW_KINDS.find((kind) => row.startsWith(`${kind}:`)) ?? 'scenario';
}

/** @param {TimelineEvent} event */
function isAlarming({kind, summary}) {
  return kind === 'violation' || kind === 'survivor' || kind === 'damaged' ||
    (kind === 'finding' && !textOf(summary).startsWith('SKIPPED')) ||
    (kind === 'witness' && textOf(summary).startsWith('failed:'));
}

/** Each event's share of the time, and the pixels that were added before it.
 * @param {TimelineEvent[]} events */
function stretchedClock(events) {
  const end = events.reduce((latest, {t_ms}) => Math.max(latest, t_ms), 1);
  /** @type {Map<string, number>} */
  const lastInRow = new Map();
  let [share, added] = [0, 0];
  return events.map(({t_ms, row}) => {
    share = Math.max(share, t_ms / end);
    const least = Math.max(added + share * LEAST_CLOCK, (lastInRow.get(row) ?? -Infinity) + MARK_PITCH);
    added = least - share * LEAST_CLOCK;
    lastInRow.set(row, least);
    return {share, added, least, t_ms: share * end};
  });
}

/** @param {(index: number) => void} select */
function chartView(select) {
  const axis = element('div.ticks');
  const rows = element('div.rows', {}, element('div.label'), axis);
  const node = element('div.chart.card', {tabindex: '-1'}, rows);
  /** @type {Map<string, HTMLElement>} */
  const tracks = new Map();
  /** @type {HTMLElement[]} */
  const marks = [];
  /** @type {{node: HTMLElement, row: string, from: number, to?: number}[]} From a start to its exit. */
  const lives = [];

  /** @param {string} row */
  function trackOf(row) {
    const known = tracks.get(row);
    if (known) return known;
    const track = element(`div.track.${rowKind(row)}`);
    const rank = ROW_KINDS.indexOf(rowKind(row));
    const place = [...tracks.keys()].filter((other) => ROW_KINDS.indexOf(rowKind(other)) <= rank).length;
    rows.children[2 * place].before(element('div.label', {title: row}, row), track);
    tracks.set(row, track);
    return track;
  }

  /** @param {TimelineEvent} event @param {number} index */
  function addMark(event, index) {
    const {row, kind} = event;
    const track = trackOf(row);
    if (kind === 'spawn' || kind === 'start') {
      lives.push({node: track.appendChild(element('span.span')), row, from: index});
    }
    const life = kind === 'exit' && lives.find((one) => one.row === row && one.to === undefined);
    if (life) life.to = index;
    const title = `${duration(event.t_ms)} ${row} ${textOf(kind)}: ${textOf(event.summary).slice(0, 200)}`;
    const look = isAlarming(event) ? '.fail' : kind === 'request' || kind === 'sent' ? '.asks' : '';
    marks.push(track.appendChild(
      button(`button.mark${look}`, {title, 'aria-label': title, tabindex: '-1'}, null, () => select(index))));
  }

  return {
    node,
    /** @param {TimelineEvent[]} events All so far; at least one. */
    show(events) {
      for (let index = marks.length; index < events.length; ++index) addMark(events[index], index);
      const places = stretchedClock(events);
      const last = places[places.length - 1];
      /** @param {{share: number, added: number}} place */
      const length = ({share, added}) =>
        `calc(${added.toFixed(1)}px + ${share.toFixed(5)} * (100% - ${last.added.toFixed(1)}px))`;
      rows.style.setProperty('--least', `${last.added + LEAST_CLOCK}px`);
      marks.forEach((mark, index) => { mark.style.left = length(places[index]); });
      for (const life of lives) {
        const [from, to] = [places[life.from], places[life.to ?? places.length - 1]];
        life.node.style.left = length(from);
        life.node.style.width = length({share: to.share - from.share, added: to.added - from.added});
      }
      let lastTick = -Infinity;
      fill(axis, places.map((place) => {
        if (place.least < lastTick + TICK_PITCH) return null;
        lastTick = place.least;
        return element('span', {style: `left: ${length(place)}`}, duration(place.t_ms));
      }));
    },
    /** @param {number} index @param {boolean} selected */
    mark(index, selected) {
      marks[index].ariaPressed = String(selected);
      if (selected) reveal(marks[index], node, rows.children[0].clientWidth + MARK_PITCH);
    },
  };
}
