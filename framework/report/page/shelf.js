// Reads what shelf.cpp stored: blocks of JSON lines, in which "\u0001<number>" stands for a line.

const shelfBlocks = [...document.querySelectorAll('script[data-first]')].map((node) => ({
  node, first: Number(node.getAttribute('data-first')),
  /** @type {Promise<string[]> | null} */ lines: null,
})).reverse();
/** @type {Map<number, Promise<unknown>>} */
const shelvedValues = new Map();

/** @param {string} base64 */
async function inflatedLines(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const text = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).text();
  return (await text).split('\n');
}

/** @param {number} number */
async function readShelved(number) {
  const block = shelfBlocks.find(({first}) => first <= number);
  if (!block) throw new Error('this page is damaged');
  block.lines ??= inflatedLines(block.node.textContent ?? '');
  const value = JSON.parse((await block.lines)[number - block.first]);
  /** @type {Promise<unknown>[]} */
  const pending = [];
  /** @param {Record<string, unknown>} parent */
  const resolve = (parent) => {
    for (const [key, part] of Object.entries(parent)) {
      if (typeof part === 'string' && part[0] === '\u0001') {
        pending.push(shelved(Number(part.slice(1))).then((found) => { parent[key] = found; }));
      } else if (part instanceof Object) resolve(membersOf(part));
    }
  };
  resolve(membersOf(value));
  await Promise.all(pending);
  return value;
}

/** Parts are shared, so change none. @param {number} number @returns {Promise<unknown>} */
function shelved(number) {
  const value = shelvedValues.get(number) ?? readShelved(number);
  shelvedValues.set(number, value);
  return value;
}
