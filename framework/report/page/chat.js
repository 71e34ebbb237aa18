// A gateway's chat bus as a chat, from the events in the rows "chat:<address>".

const GATEWAY_USER = 'qa_bot';
const CHAT_KINDS = ['posted', 'edited', 'deleted', 'reacted', 'open', 'refused'];

/** @param {Record<string, unknown>} message @param {Map<unknown, Record<string, unknown>>} all */
function chatBubble(message, all) {
  const quoted = all.get(message.reply_to);
  const remarks = [message.edited && 'edited', message.deleted && 'deleted',
    ...Object.entries(membersOf(message.reactions)).map(([who, emoji]) => `${textOf(emoji)} ${who}`)];
  return element(message.sender === GATEWAY_USER ? 'div.bubble.from-assistant' : 'div.bubble.from-user', {},
    element('b', {}, textOf(message.sender)),
    quoted && element('small.quoted', {}, textOf(quoted.text)),
    element(message.deleted ? 's.said' : 'p.said', {}, textOf(message.text)),
    element('small', {}, remarks.filter(Boolean).join(', ')));
}

/** @param {(message: object) => Promise<string>} send @param {HTMLElement} refusal */
function chatComposer(send, refusal) {
  /** @param {string} label @param {string} value */
  const field = (label, value) => /** @type {HTMLInputElement} */ (
    element('input', {'aria-label': label, placeholder: label, value, required: '', autocomplete: 'off'}));
  const [sender, address, text] = [field('Sender', 'alice'), field('Address', 'dm:alice'), field('Message', '')];
  let lastSender = sender.value;
  sender.addEventListener('input', () => {
    if (address.value === `dm:${lastSender}`) address.value = `dm:${sender.value}`;
    lastSender = sender.value;
  });
  const form = element('form.composer', {}, sender, 'in', address, text, element('button.primary', {}, 'Send'));
  form.addEventListener('submit', async (submit) => {
    submit.preventDefault();
    fill(refusal);
    const refused = await send({sender: sender.value.trim(), address: address.value.trim(), text: text.value});
    if (refused) fill(refusal, refused);
  });
  return {
    form,
    /** The text stays until the bus has taken it. @param {Record<string, unknown>} message */
    posted(message) {
      if (message.text === text.value && message.sender === sender.value.trim()) text.value = '';
    },
  };
}

/** @param {((message: object) => Promise<string>) | undefined} send */
function chatView(send) {
  /** @type {Map<unknown, Record<string, unknown>>} By id. */
  const messages = new Map();
  const log = element('div.chat-log', {role: 'log', 'aria-label': 'Chat', tabindex: '0'});
  const refusal = element('p.refusal', {role: 'alert'});
  const composer = send && chatComposer(send, refusal);
  const node = element('section', {hidden: ''}, element('h3', {}, 'Chat'),
    element('div.card.chat', {}, log, composer?.form, refusal));
  return {
    node,
    /** @param {TimelineEvent[]} events */
    add(events) {
      const own = events.filter(({row, kind}) => row.startsWith('chat:') && CHAT_KINDS.includes(textOf(kind)));
      if (own.length === 0) return;
      for (const {row, kind, summary, detail} of own) {
        if (kind === 'refused' && send) fill(refusal, textOf(summary));
        if (kind === 'posted') composer?.posted(membersOf(detail));
        if (row !== 'chat:page') messages.set(membersOf(detail).id, membersOf(detail));
      }
      const all = [...messages.values()];
      fill(log, all.flatMap((message, at) => [
        message.address !== all[at - 1]?.address && element('small.address', {}, textOf(message.address)),
        chatBubble(message, messages),
      ]), all.length === 0 && element('p.faint', {}, 'No messages.'));
      node.hidden = false;
      log.scrollTop = log.scrollHeight;
    },
    end: () => composer?.form.remove(),
  };
}
