// The browser's side of bench/pages, which says what is measured.
const {spawnSync} = require('node:child_process');
const {randomBytes} = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {pathToFileURL} = require('node:url');
const {launchChromium, program} = require('../report/browser/support.js');
const {startUi} = require('./ui.js');

const SCENARIO = 'Task.ChildAnswerReachesParent';
const [ROUNDS, GOAL_MS, RECORDS, RECORDS_WITH_TRACES] = [5, 200, 20000, 1000];

// In the page: when the frame after each event's line was drawn.
function noteArrivals() {
  window.arrivals = [];
  new MutationObserver((changes) => {
    const count = changes.filter(({target}) => target.role === 'listbox').length;
    requestAnimationFrame(() => setTimeout(() => window.arrivals.push(...Array(count).fill(Date.now()))));
  }).observe(document.body, {childList: true, subtree: true});
}

async function measureLatency(page, evidence) {
  const ui = await startUi([program('lane_task')], {QA_EVIDENCE_DIR: evidence});
  const delays = [];
  try {
    await page.goto(`${ui.url}#?q=${SCENARIO}`);
    await page.evaluate(noteArrivals);
    for (let round = 1; round <= ROUNDS; ++round) {
      for (const target of ['codex', 'pi']) {
        await page.getByRole('link', {name: `${SCENARIO}/${target}:`}).click();
        if (round > 1) await page.waitForFunction(() => window.arrivals.length > 0);
        await page.evaluate('arrivals.length = 0');
        await page.getByRole('button', {name: 'Run', exact: true}).click();
        const folder = path.join(evidence, `${SCENARIO}@${target}`, `attempt-${round}`);
        await page.getByText(folder, {exact: true}).waitFor();
        const start = Date.parse(JSON.parse(fs.readFileSync(path.join(folder, 'result.json'))).started_at);
        const events = fs.readFileSync(path.join(folder, 'timeline.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
        await page.waitForFunction((count) => window.arrivals.length === count, events.length);
        const arrivals = await page.evaluate('arrivals.splice(0)');
        delays.push(...events.map(({t_ms}, index) => Math.round(arrivals[index] - start - t_ms)));
      }
    }
  } finally {
    await ui.close();
  }
  delays.sort((a, b) => a - b);
  const at = (share) => delays[Math.ceil(delays.length * share) - 1];
  console.log(`${delays.length} events showed after: median ${at(0.5)} ms, p95 ${at(0.95)} ms, at most ${at(1)} ms; the goal is ${GOAL_MS} ms`);
  return at(0.95) <= GOAL_MS;
}

// Each copy gets tokens and ids of its own, so that it compresses no better than a real attempt.
function copyAttempts(from, to) {
  const originals = ['codex', 'pi'].map((target) => {
    const folder = path.join(from, `${SCENARIO}@${target}/attempt-1`);
    return fs.readdirSync(folder, {recursive: true}).filter((name) => fs.statSync(path.join(folder, name)).isFile())
      .map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]);
  });
  for (let number = 0; number < RECORDS; ++number) {
    const fresh = {};
    for (const [name, text] of originals[number % 2]) {
      if (number >= RECORDS_WITH_TRACES && name !== 'result.json') continue;
      const file = path.join(to, `${number}/attempt-1`, name);
      fs.mkdirSync(path.dirname(file), {recursive: true});
      fs.writeFileSync(file, text.replaceAll(SCENARIO, `Task.Case${String(number >> 1).padStart(5, '0')}`)
        .replace(/(?<=-)[0-9a-f]{12}\b/g, (old) => { fresh[old] ??= randomBytes(6).toString('hex'); return fresh[old]; }));
    }
  }
}

async function measureReport(page, evidence, out) {
  let start = Date.now();
  const lap = () => {
    const taken = Date.now() - start;
    start += taken;
    return `${taken} ms`;
  };
  spawnSync(program('qa-lanes'), ['report', evidence, '--out', out], {env: {}});
  const file = path.join(out, 'report.html');
  console.log(`the report of ${RECORDS} records took ${lap()} to write, and has ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`);
  await page.goto(pathToFileURL(file).href);
  await page.locator('#grid a.badge').first().waitFor();
  const grid = lap();
  await page.locator('#grid a.badge').first().click();
  await page.locator('.mark').first().waitFor();
  console.log(`its grid showed after ${grid}, and a scenario after ${lap()} more`);
}

async function main() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'qa-bench-'));
  const [live, copies, out] = ['live', 'copies', 'out'].map((name) => path.join(scratch, name));
  const browser = await launchChromium(scratch);
  try {
    const page = await browser.newPage({viewport: {width: 1360, height: 860}});
    process.exitCode = await measureLatency(page, live) ? 0 : 1;
    copyAttempts(live, copies);
    await measureReport(await browser.newPage(), copies, out);
  } finally {
    await browser.close();
    fs.rmSync(scratch, {recursive: true, force: true});
  }
}

main();
