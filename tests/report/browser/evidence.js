// Evidence folders for the page's tests.
const fs = require('node:fs');
const path = require('node:path');

const MARKUP = '</script><!--<script><img src=x onerror="window.injected=1">';

function writeAttempt(root, name, lane, members = {}, files = {}) {
  const target = name.split('/')[1] ?? '';
  const result = {
    name, lane, outcome: 'PASS', run: 'nightly-41', attempt: 1, duration_ms: 1040,
    started_at: '2026-12-25T17:00:00.000Z', isolation: {tier: 'namespaces', network: 'loopback'},
    target: {name: target, version: {codex: '0.177.3', pi: '1.10.0'}[target] ?? ''},
    witnesses: [{name: 'the child ran its tool', observed: '42\n', held: true}],
    rerun: `build/bin/lane_${lane} --gtest_filter=${name}`, ...members,
  };
  const folder = path.join(root, name.replaceAll('/', '@'), `attempt-${result.attempt}`);
  for (const [file, content] of Object.entries({'result.json': JSON.stringify(result), ...files})) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), {recursive: true});
    fs.writeFileSync(path.join(folder, file), content);
  }
}

function timeline(...events) {
  return events.map(([t_ms, row, kind, summary, detail]) =>
    `${JSON.stringify({t_ms, row, kind, summary, detail})}\n`).join('');
}

function writeFailure(root) {
  const cause = 'witness "the parent saw the answer" did not hold: observed ["child timed out"]';
  writeAttempt(root, 'Task.ChildAnswerReachesParent/pi', 'task', {
    outcome: 'FAIL', reason: cause, findings: [{outcome: 'FAIL', layer: 'product', cause}],
    witnesses: [
      {name: 'the child ran its tool', observed: '42\n', held: true},
      {name: 'the parent saw the answer', observed: ['child timed out'], held: false,
        expected: 'contains "answer-7f3a"', location: 'lanes/task/spawn.cpp:31'},
    ],
    observations: [{name: 'tools offered', observed: ['bash', 'subagent']}],
    cleanup: {survivors: [{pid: 4711, command_line: 'sleep 600'}], stopped: ['agent']},
  }, {
    'timeline.jsonl': timeline(
      [4, 'process:agent', 'spawn', 'pi --mode rpc', {pid: 4700}],
      [60, 'client:agent', 'sent', 'prompt', {message: 'start'}],
      [310, 'model:parent', 'request', 'start', {messages: ['first request body']}],
      [330, 'model:parent', 'reply', 'call subagent', {task: 'write the file'}],
      [620, 'model:child', 'request', 'write the file', {}],
      [900, 'scenario', 'witness', 'the parent saw the answer', {held: false}],
      [940, 'process:agent', 'signal', 'TERM', null],
      [990, 'process:agent', 'exit', 'exited with 143', {code: 143}]),
    'output/agent.err': 'warning: child timed out\n',
  });
}

function writeHostile(root) {
  writeAttempt(root, 'Task.Markup/codex', 'task', {
    outcome: 'UNTESTED', reason: `${MARKUP}\x1b[31m`, rerun: MARKUP,
    // The second looks like a reference in the page's own data.
    witnesses: [{name: MARKUP, observed: MARKUP, held: false}, {name: '\x010', observed: 1, held: true}],
    sections: {table: {title: MARKUP, kind: 'table', columns: [MARKUP], rows: [[MARKUP], 7]}, odd: 7},
  }, {
    'timeline.jsonl': `${timeline([1, `model:${MARKUP}`, MARKUP, MARKUP, MARKUP])}{"t_ms": 2, "ro`,
    'output/agent.out': Buffer.concat([Buffer.from(MARKUP), Buffer.from([0xff, 0, 7])]),
  });
}

function writeSections(root) {
  writeAttempt(root, 'Cost.Startup', 'cost', {sections: {
    matrix: {title: 'Hosts', kind: 'table', columns: ['Host', 'Ready'], rows: [['codex', true], ['pi', 3]]},
    start: {title: 'Time to first request', kind: 'samples', unit: 'ms',
      series: {codex: [120, 131, 118, 160, 125], pi: [410, 395, 440, 520]}},
    screen: {title: 'Last screen', kind: 'picture', file: 'screen.svg'},
    future: {title: 'Hologram', kind: 'hologram'},
  }}, {
    'screen.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="60">' +
      '<script>parent.injected = 1</script><text x="10" y="35">100% ready #1 ✓</text></svg>',
  });
}

function writeMixedRun(root) {
  writeFailure(root);
  writeHostile(root);
  writeSections(root);
  writeAttempt(root, 'Task.ChildAnswerReachesParent/codex', 'task');
  writeAttempt(root, 'Daemon.SurvivesRestart/codex', 'daemon', {outcome: 'FAIL', reason: 'socket was gone'});
  writeAttempt(root, 'Daemon.SurvivesRestart/codex', 'daemon', {attempt: 2});
  writeAttempt(root, 'Team.MailArrives/codex', 'team',
    {outcome: 'FAIL', known: true, reason: 'no mail', known_reason: 'mail to a busy member is dropped'});
  writeAttempt(root, 'Team.MailArrives/pi', 'team',
    {outcome: 'SKIPPED', reason: 'pi is not installed; run scripts/install-agents pi'});
}

function writeLargeRun(root, count) {
  for (let number = 0; number < count; ++number) {
    writeAttempt(root, `Big.Case${number >> 1}/${number % 2 ? 'pi' : 'codex'}`, 'big',
      number === count - 1 ? {outcome: 'FAIL', reason: 'the last one'} : {});
  }
}

function writeWideRun(root) {
  for (const target of ['claude', 'codex', 'copilot', 'gemini', 'oh-my-pi', 'opencode']) {
    writeAttempt(root, `Task.ShellCallWritesFileAndReportsBackToTheParentOfTheParent/${target}`, 'task',
      target === 'opencode' ? {outcome: 'FAIL', reason: 'x'.repeat(400)} : {});
    writeAttempt(root, `Team.MailArrives/${target}`, 'team', {outcome: 'UNTESTED', reason: 'waited 30 s for mail'});
  }
}

module.exports = {MARKUP, writeMixedRun, writeLargeRun, writeWideRun};
