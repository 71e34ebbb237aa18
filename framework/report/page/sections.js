// What lanes add to a result: tables, samples and pictures.

const MOST_TABLE_ROWS = 2000;
const MOST_DOTS = 500;

/** @param {Record<string, unknown>} section */
function tableSection(section) {
  /** @param {string} tag @param {unknown} values */
  const row = (tag, values) => element('tr', {},
    listOf(values).map((value) => element(tag, {}, value === null ? '' : textOf(value))));
  const rows = listOf(section.rows);
  return element('div.scrolls.card', {tabindex: '0'},
    element('table', {},
      element('thead', {}, row('th', section.columns)),
      element('tbody', {}, rows.slice(0, MOST_TABLE_ROWS).map((values) => row('td', values)))),
    rows.length > MOST_TABLE_ROWS &&
      element('p.faint', {}, `${rows.length - MOST_TABLE_ROWS} more rows are in result.json.`));
}

/** Puts `node` on a track that runs from 0 to 1. @param {HTMLElement} node @param {number} from */
function placed(node, from, to = from) {
  node.style.left = `${from * 100}%`;
  if (to > from) node.style.width = `${(to - from) * 100}%`;
  return node;
}

/** Labelled tracks over one axis.
 * @param {[HTMLElement, HTMLElement][]} tracks @param {(position: number) => string} tick */
function plot(tracks, tick) {
  const ticks = [0, 0.5, 1].map((position) => element('span', {}, tick(position)));
  return element('div.plot', {}, tracks.flat(), element('span'), element('div.axis', {}, ticks));
}

/** By nearest rank, as budgets are. @param {number[]} sorted @param {number} fraction */
function quantile(sorted, fraction) {
  return sorted[Math.max(0, Math.ceil(sorted.length * fraction) - 1)];
}

/** A dot for each sample, a band over the middle half and a line at the median.
 * @param {Record<string, unknown>} section */
function samplesSection(section) {
  const series = Object.entries(membersOf(section.series)).map(([name, values]) => ({
    name, sorted: listOf(values).filter((value) => typeof value === 'number').sort((a, b) => a - b),
  })).filter(({sorted}) => sorted.length > 0);
  if (series.length === 0) return element('p.faint', {}, 'No samples.');
  const low = Math.min(0, ...series.map(({sorted}) => quantile(sorted, 0)));
  const range = Math.max(...series.map(({sorted}) => quantile(sorted, 1))) - low || 1;
  /** @param {number} value */
  const amount = (value) => `${Number(value.toPrecision(4))} ${textOf(section.unit)}`.trim();
  return plot(series.map(({name, sorted}) => {
    /** @param {number} fraction */
    const at = (fraction) => (quantile(sorted, fraction) - low) / range;
    const step = Math.ceil(sorted.length / MOST_DOTS);
    const dots = sorted.filter((_, index) => index % step === 0 || index === sorted.length - 1);
    const extent = `${name}: ${amount(quantile(sorted, 0))} to ${amount(quantile(sorted, 1))}`;
    return [
      element('div.label', {}, `${name} `,
        element('small', {}, `median ${amount(quantile(sorted, 0.5))}, n = ${sorted.length}`)),
      element('div.track.client', {role: 'img', 'aria-label': extent},
        placed(element('span.span'), at(0.25), at(0.75)),
        dots.map((value) => placed(element('span.dot', {title: amount(value)}), (value - low) / range)),
        placed(element('span.median'), at(0.5))),
    ];
  }), (position) => amount(low + position * range));
}

/** As an image, an SVG runs no script and loads nothing. @param {string} svg */
function pictureAddress(svg) {
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
}

/** @param {Record<string, unknown>} section */
function pictureSection(section) {
  const file = textOf(section.file);
  if (typeof section.svg !== 'string') {
    return element('p.faint', {}, `${file} is not in the attempt's folder, or is over 1 MiB.`);
  }
  return element('img.picture', {src: pictureAddress(section.svg), alt: textOf(section.title ?? file)});
}

const SECTION_KINDS =
  new Map([['table', tableSection], ['samples', samplesSection], ['picture', pictureSection]]);

/** @param {unknown} sections */
function sectionChapters(sections) {
  return Object.entries(membersOf(sections)).map(([key, value]) => {
    const section = membersOf(value);
    const render = SECTION_KINDS.get(textOf(section.kind));
    return render ? chapter(textOf(section.title ?? key), [render(section)]) : null;
  });
}
