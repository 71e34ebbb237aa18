// Two texts as the lines that went and came.

const LINES_OF_CONTEXT = 2;
const LARGEST_COMPARISON = 4e6;

/** How many items both start with, and how many others both end with.
 * @param {ArrayLike<string>} before @param {ArrayLike<string>} after */
function sharedEnds(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) ++start;
  while (start + end < shorter && before[before.length - 1 - end] === after[after.length - 1 - end]) ++end;
  return [start, end];
}

/** By the longest common subsequence. Each line gets the sign " ", "-" or "+".
 * @param {string[]} before @param {string[]} after @returns {[string, string][]} */
function alignedLines(before, after) {
  const [start, end] = sharedEnds(before, after);
  const [went, came] = [before, after].map((lines) => lines.slice(start, lines.length - end));
  const width = came.length + 1;
  // Beyond the limit, all of the middle counts as replaced.
  const common = new Uint32Array(went.length * width > LARGEST_COMPARISON ? 0 : (went.length + 1) * width);
  for (let old = common.length > 0 ? went.length - 1 : -1; old >= 0; --old) {
    for (let now = came.length - 1; now >= 0; --now) {
      const at = old * width + now;
      common[at] = went[old] === came[now] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  /** @type {[string, string][]} */
  const lines = before.slice(0, start).map((line) => [' ', line]);
  for (let old = 0, now = 0; old < went.length || now < came.length;) {
    const at = old * width + now;
    if (went[old] === came[now]) {
      lines.push([' ', went[old++]]);
      ++now;
    } else if (old === went.length || (now < came.length && common[at + 1] > common[at + width])) {
      lines.push(['+', came[now++]]);
    } else lines.push(['-', went[old++]]);
  }
  for (const line of after.slice(after.length - end)) lines.push([' ', line]);
  return lines;
}

/** With the words that differ from `other` marked. @param {string} line @param {string} other */
function markedAgainst(line, other) {
  const words = line.split(/\b/);
  const [start, end] = sharedEnds(words, other.split(/\b/));
  const [head, middle, tail] = [[0, start], [start, words.length - end], [words.length - end]]
    .map((range) => words.slice(...range).join(''));
  return [head, element('mark', {}, middle), tail];
}

/** @param {string} before @param {string} after */
function differenceBlock(before, after) {
  const lines = alignedLines(before.split('\n'), after.split('\n'));
  /** @param {number} at */
  const isShown = (at) =>
    lines.slice(Math.max(0, at - LINES_OF_CONTEXT), at + LINES_OF_CONTEXT + 1).some(([sign]) => sign !== ' ');
  return element('pre.difference', {}, lines.map(([sign, text], at) => {
    if (!isShown(at)) return (at === 0 || isShown(at - 1)) && element('span.faint', {}, '\u22ee');
    if (sign === ' ') return element('span', {}, `  ${text}`);
    const [otherSign, other] = lines[sign === '-' ? at + 1 : at - 1] ?? [' ', ''];
    const isPair = otherSign !== ' ' && otherSign !== sign;
    return element(sign === '-' ? 'del.fail' : 'ins.pass', {}, `${sign} `, isPair ? markedAgainst(text, other) : text);
  }));
}
