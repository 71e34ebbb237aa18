// Requests and replies as a conversation, with what is new first.

const LONGEST_OPEN_TEXT = 700;
// For what an agent sends ahead of the prompt, which would push that out of sight.
const LONGEST_OPEN_CONTEXT = 160;

/** A long text shows its start until it is asked for. @param {string} text @param {number} longest */
function foldedText(text, longest) {
  if (text.length <= longest) return element('p.said', {}, text);
  const start = `${text.slice(0, longest / 2)}\u2026`;
  const shown = element('p.said', {}, start);
  let open = false;
  const label = `Show all ${counted(text.length, 'character')}`;
  const toggle = button('button.plain', {}, label, () => {
    open = !open;
    fill(shown, open ? text : start);
    fill(toggle, open ? 'Show less' : label);
  });
  return element('div', {}, shown, toggle);
}

/** @param {Message} message @param {Message[]} all Where the call that it answers is looked up. */
function messageCard(message, all = []) {
  const answered = message.call_id && all.flatMap(({calls}) => calls).find(({id}) => id === message.call_id);
  const who = message.role === 'tool' ? `Result of ${answered ? answered.name : 'a tool'}` :
    message.role === 'assistant' ? 'Model' : message.sender ? `From ${message.sender}` : 'User';
  const isContext = message.role === 'user' && all[all.indexOf(message) + 1]?.role === 'user';
  return element(`div.message.${message.failed ? 'fail' : `from-${message.role}`}`, {},
    element('b', {}, who, message.failed && ', which failed'),
    (message.text !== '' || message.calls.length === 0) &&
      foldedText(message.text || '(no text)', isContext ? LONGEST_OPEN_CONTEXT : LONGEST_OPEN_TEXT),
    message.calls.map((call) => element('div.call', {},
      element('span', {}, 'calls ', element('code', {}, call.name)), valueBlock(call.arguments))),
    Boolean(message.images) && element('small', {}, `with ${counted(message.images ?? 0, 'image')}`));
}

/** @param {Tool} tool */
function toolText(tool) {
  return `${tool.deferred ? '(deferred)\n' : ''}${tool.description}\n${textOf(tool.parameters ?? '', 2)}`.trim();
}

/** @param {Tool} tool @param {Child} sign */
function toolEntry(tool, sign = null) {
  return disclosure([sign, element('code', {}, tool.name)], () => valueBlock(toolText(tool)));
}

/** @param {Tool[]} before @param {Tool[]} after @returns {Child[]} */
function toolChanges(before, after) {
  const earlier = new Map(before.map((tool) => [tool.name, tool]));
  const names = new Set(after.map((tool) => tool.name));
  return [
    ...after.map((tool) => {
      const old = earlier.get(tool.name);
      if (!old) return toolEntry(tool, badge('pass', 'added'));
      return toolText(old) !== toolText(tool) && disclosure([badge('untested', 'changed'), element('code', {}, tool.name)],
        () => differenceBlock(toolText(old), toolText(tool)), true);
    }),
    ...before.filter((tool) => !names.has(tool.name)).map((tool) => toolEntry(tool, badge('fail', 'removed'))),
  ];
}

/** Nothing if there is no content. @param {string} title @param {Child[]} content */
function passage(title, content) {
  return content.some(Boolean) && element('section', {}, element('h4', {}, title), content);
}

/** @param {Reading} now @param {Reading | undefined} previous Of the same conversation.
 * @returns {Child[]} */
function requestView(now, previous) {
  const history = previous && !now.continues ? previous.messages : [];
  const [kept] = sharedEnds(history.map((message) => textOf(message)), now.messages.map((message) => textOf(message)));
  /** @param {Message[]} messages */
  const cards = (messages) => messages.map((message) => messageCard(message, now.messages));
  const added = cards(now.messages.slice(kept));
  const gone = history.slice(kept);
  return [
    passage(previous ? 'New since the previous request' : 'The first request',
      added.length > 0 ? added : [element('p.faint', {}, 'No message is new.')]),
    previous && passage('The tools changed', toolChanges(previous.tools, now.tools)),
    previous && passage('The system prompt changed',
      [previous.system !== now.system && differenceBlock(previous.system, now.system)]),
    previous && passage('The model changed',
      [previous.model !== now.model && differenceBlock(previous.model, now.model)]),
    passage('The history was rewritten', [gone.length > 0 &&
      disclosure([`Gone or changed: ${counted(gone.length, 'message')} of the previous request`],
        () => element('div', {}, gone.map((message) => messageCard(message, history))))]),
    kept > 0 && disclosure([counted(kept, 'earlier message')], () => element('div', {}, cards(now.messages.slice(0, kept)))),
    disclosure(['System prompt ', element('small', {}, counted(now.system.length, 'character'))], () => valueBlock(now.system)),
    disclosure([`${counted(now.tools.length, 'tool')} `, element('small', {}, `for ${now.model}`)],
      () => element('div', {}, now.tools.map((tool) => toolEntry(tool)))),
  ];
}

/** Null unless it is a model's text or calls. @param {unknown} step As in a script file. */
function replyView(step) {
  const {type, text, reasoning, calls} = membersOf(step);
  if (type !== 'text' && type !== 'tool_call') return null;
  return element('div', {},
    Boolean(reasoning) && disclosure(['Reasoning'], () => valueBlock(reasoning)),
    messageCard({role: 'assistant', text: textOf(text), calls: listOf(calls).map(membersOf).map((call) =>
      ({name: [call.namespace, call.name].filter(Boolean).join('.'), arguments: call.arguments, id: ''}))}));
}

/** @param {TimelineEvent[]} events @param {number} index @returns {Child[]} */
function eventContent(events, index) {
  const {row, kind, summary, detail, reading} = events[index];
  /** @param {string} title */
  const raw = (title) => disclosure([title], () => valueBlock(detail));
  if (reading) {
    const previous = events.slice(0, index).reverse().find((event) => event.row === row && event.reading);
    return [...requestView(reading, previous?.reading), raw('Raw request')];
  }
  const reply = replyView(kind === 'paused' ? membersOf(detail).reply : kind === 'reply' && detail);
  if (reply) return [reply, raw('Raw reply')];
  const title = element('p.said', {}, textOf(summary));
  if (kind === 'screen') return [title, element('pre.screen', {}, textOf(detail))];
  if (kind === 'finding') return [valueBlock(membersOf(detail).cause ?? summary)];
  if (kind !== 'witness') return [title, Boolean(detail) && textOf(detail) !== '{}' && valueBlock(detail)];
  const {expected, observed} = membersOf(detail);
  return [title, definitions([['Expected', textOf(expected)], ['Observed', valueBlock(observed)]])];
}
