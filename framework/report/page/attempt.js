// One attempt, which may still be running.

/** The indexes of the replies that wait for the user's step. @param {TimelineEvent[]} events */
function heldReplies(events) {
  /** @type {Map<unknown, number>} */
  const held = new Map();
  events.forEach(({kind, detail}, index) => {
    if (kind === 'paused') held.set(membersOf(detail).hold, index);
    if (kind === 'resumed') held.delete(membersOf(detail).hold);
  });
  return [...held.values()];
}

/** The request whose reply is held, or else the newest event, the first alarm or the first request.
 * @param {TimelineEvent[]} events @param {boolean} running */
function mostTellingEvent(events, running) {
  if (!running) {
    const alarm = events.findIndex(isAlarming);
    return alarm >= 0 ? alarm : Math.max(0, events.findIndex(({reading}) => reading));
  }
  const [held] = heldReplies(events);
  if (held === undefined) return events.length - 1;
  return events.slice(0, held).map(({row, kind}) => row === events[held].row && kind).lastIndexOf('request');
}

/**
 * @param {Scenario} scenario @param {number} index @param {Source} source
 * @param {string} side What the names of its parameters in the address end in.
 */
function attemptView(scenario, index, source, side) {
  const attempt = scenario.attempts[index];
  let running = attempt.outcome === 'RUNNING';
  /** @param {string} action @param {object} content */
  const act = async (action, content) => await source.act?.(action, {attempt: attempt.id, ...content}) ?? '';
  const [cause, held, screens, rest] = [element('div'), element('div.held'), element('div.screens'), element('div')];
  const lost = element('p.notice', {role: 'alert', hidden: ''});
  const chat = chatView(running ? (message) => act('chat', {message}) : undefined);
  const timeline = timelineView((event) => choose({[`attempt${side}`]: `${index + 1}`, [`event${side}`]: `${event + 1}`}));
  const node = element('div.attempt', {}, lost, cause, held, chat.node, screens, timeline.node, rest);
  /** @type {Map<string, HTMLElement>} */
  const pictures = new Map();
  let shownHolds = '';

  function showChosenEvent() {
    const named = parameter(`event${side}`);
    const exists = Boolean(timeline.events[Number(named) - 1]);
    lost.hidden = exists || named === '' || running || rest.childElementCount === 0;
    fill(lost, `This attempt has no event ${named}.`);
    timeline.select(exists ? Number(named) - 1 : mostTellingEvent(timeline.events, running));
  }

  function showHeld() {
    const holds = running ? heldReplies(timeline.events) : [];
    if (String(holds) === shownHolds) return;
    shownHolds = String(holds);
    fill(held, holds.map((at) => timeline.events[at]).map(({row, summary, detail}) => element('p', {},
      button('button.primary', {}, 'Step', () => {
        choose({[`event${side}`]: ''});
        act('step', {hold: membersOf(detail).hold});
      }),
      element('span', {}, element('b', {}, `Held in ${row}: `), textOf(summary)))));
    // The button that had the focus has gone, and Enter should step again.
    if (document.activeElement === document.body) held.querySelector('button')?.focus({preventScroll: true});
  }

  /** @param {string} name @param {string} svg */
  function showScreen(name, svg) {
    const picture = pictures.get(name) ?? element('img.picture', {alt: `The screen of ${name}`});
    if (!pictures.has(name)) screens.append(chapter(`The screen of ${name}`, [picture]) || '');
    pictures.set(name, picture);
    picture.setAttribute('src', pictureAddress(svg));
  }

  /** @param {Update} update */
  function showEnding({record, files}) {
    running = false;
    chat.end();
    fill(screens);
    /** @param {string} what */
    const leftOut = (what) => element('p.notice', {}, `${what} did not fit into this page. See ${attempt.folder}`);
    const output = files ? chapter('Output and transcripts', files.map((file) => disclosure(
      [element('span', {}, file.name), element('small', {}, counted(file.bytes, 'byte'))], () => valueBlock(file.text)))) :
      leftOut('The timeline and the output');
    if (record) fill(cause, noteLines(record), causeChapter(record));
    else fill(cause, chapter('Cause', [scenario.why && element(`pre.cause.${scenario.standing}`, {}, scenario.why)]));
    fill(rest, record ? recordChapters(record, output, attempt.folder) : [leftOut('The record'), output]);
  }

  const stop = source.follow(attempt, (update) => {
    timeline.add(update.events ?? []);
    chat.add(update.events ?? []);
    for (const [name, svg] of Object.entries(update.screens ?? {})) showScreen(name, svg);
    if (update.record !== undefined) showEnding(update);
    if (update.trouble) fill(cause, element('p.notice', {role: 'alert'}, update.trouble));
    showHeld();
    showChosenEvent();
  });
  return {node, stop, showChosenEvent};
}
