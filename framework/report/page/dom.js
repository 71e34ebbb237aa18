// Building blocks. Evidence enters the page as text nodes and attributes only, never as markup.

/** @type {Record<Standing, string>} */
const LABELS = {
  fail: 'FAIL', untested: 'UNTESTED', known: 'FAIL, known',
  flaky: 'PASS, flaky', skipped: 'SKIPPED', pass: 'PASS',
  running: 'running', queued: 'queued', idle: 'not run',
};

/** Spells out control characters and marks that reorder text. @param {string} text */
function printable(text) {
  return text.replace(/(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (letter) => {
    const code = letter.charCodeAt(0);
    const digits = code.toString(16);
    return code < 0x80 ? `\\x${digits.padStart(2, '0')}` : `\\u${digits.padStart(4, '0')}`;
  });
}

/**
 * @param {string} selector A tag, with any classes after dots.
 * @param {Record<string, string>} attributes
 * @param {(Child | Child[])[]} children
 */
function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(' ');
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, printable(value));
  fill(node, ...children);
  return node;
}

/** The focus passes to the new child with the same data-key.
 * @param {HTMLElement} node @param {(Child | Child[])[]} children */
function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
  node.replaceChildren();
  for (const child of children.flat()) {
    if (child) node.append(typeof child === 'string' ? printable(child) : child);
  }
  if (key) focusKey(node, key);
}

/** @param {HTMLElement} node @param {string} key */
function focusKey(node, key) {
  const found = node.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (found instanceof HTMLElement) found.focus({preventScroll: true});
}

/** @param {string} selector @param {Record<string, string>} attributes
 * @param {Child | Child[]} label @param {() => void} action */
function button(selector, attributes, label, action) {
  const node = element(selector, {type: 'button', ...attributes}, label);
  node.addEventListener('click', action);
  return node;
}

/** Scrolls `box`, and nothing around it, until `node` shows.
 * @param {HTMLElement} node @param {HTMLElement} box @param {number} [covered] At its left. */
function reveal(node, box, covered = 0) {
  const [inner, outer] = [node.getBoundingClientRect(), box.getBoundingClientRect()];
  box.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.top - box.clientHeight);
  box.scrollLeft += Math.min(0, inner.left - outer.left - covered) + Math.max(0, inner.right - outer.right + 8);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {unknown} value @returns {Record<string, unknown>} */
function membersOf(value) {
  return value instanceof Object ? /** @type {Record<string, unknown>} */ (value) : {};
}

/** @param {unknown} value @returns {unknown[]} */
function listOf(value) {
  return Array.isArray(value) ? value : [];
}

/** @param {unknown} value @param {number} [indent] */
function textOf(value, indent) {
  return typeof value === 'string' ? value : JSON.stringify(value, null, indent) ?? '';
}

/** @param {unknown} value */
function valueBlock(value) {
  return element('pre', {}, value === '' ? '""' : textOf(value, 2));
}

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${Number(milliseconds.toFixed(1))} ms`;
}

/** @param {string} tone @param {string} text */
function badge(tone, text) {
  return element(`span.badge.${tone}`, {}, text);
}

/** A disclosure whose content is built when it first opens.
 * @param {Child[]} summary @param {() => Node} content */
function disclosure(summary, content, open = false) {
  const node = element('details', open ? {open: ''} : {}, element('summary', {}, summary));
  if (open) node.append(content());
  else node.addEventListener('toggle', () => node.append(content()), {once: true});
  return node;
}

/** Leaves out terms with no description. @param {[string, Child][]} entries */
function definitions(entries) {
  return element('dl', {}, entries.filter(([, description]) => description).flatMap(
    ([term, description]) => [element('dt', {}, term), element('dd', {}, description)]));
}

/** Nothing if there is no content. @param {string} title @param {Child[]} content */
function chapter(title, content) {
  return content.some(Boolean) && element('section', {}, element('h3', {}, title), content);
}
