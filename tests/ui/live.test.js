// The live page, running real agents.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const {describe, it} = require('node:test');
const {MARKUP} = require('../report/browser/evidence.js');
const {assertFits, assertShows, NARROW, program, rowNames, screenshot, tabTo, useBrowser} = require('../report/browser/support.js');
const {startServer, startUi} = require('./ui.js');

const ANSWER = 'Notes.ToolWritesTheAnswer';
// The real one is installed only for the opt-in lane.
const GATEWAY = /\bchannel\b/.test(process.env.QA_WITH ?? '') ? 'openclaw' : 'relay';

describe('qa-lanes ui', () => {
  const {scratch, visit} = useBrowser();

  // `check` also gets a reader of the results.
  async function live(check, {places = [program('lane_shown')], variables = {}, ...options} = {}) {
    const evidence = fs.mkdtempSync(path.join(scratch, 'evidence-'));
    const ui = await startUi(places, {QA_EVIDENCE_DIR: evidence, ...variables});
    const result = (name, attempt = 1) =>
      JSON.parse(fs.readFileSync(path.join(evidence, name.replace('/', '@'), `attempt-${attempt}/result.json`)));
    try {
      await visit(ui.url, (page) => check(page, result), options);
    } finally {
      await ui.close();
    }
  }

  const press = (page, name) => page.getByRole('button', {name, exact: true}).click();
  const panel = (page) => page.getByRole('region', {name: 'Selected event'});
  const standing = (page, name, label) => page.locator(`#grid [aria-label="${name}: ${label}"]`).waitFor({state: 'attached'});

  async function runAlone(page, name) {
    await page.getByRole('link', {name: `${name}: `}).click();
    await press(page, 'Run');
  }

  it('runs a selection, and then what failed', () => live(async (page, result) => {
    await screenshot(page, 'live-list');
    await page.fill('#search', 'markup');
    assert.deepEqual(await rowNames(page), ['Notes.MarkupIsQuotedBack']);
    assert.equal(await page.textContent('#run'), 'Run 2 shown');
    await page.fill('#search', '');
    await page.getByLabel('Select Notes.MarkupIsQuotedBack').check();
    await page.getByLabel(`Select ${ANSWER}`).check();
    await page.getByLabel('Run on pi').uncheck();
    await press(page, 'Run 2 selected');
    await standing(page, `${ANSWER}/codex`, 'PASS');
    await standing(page, `${ANSWER}/pi`, 'not run');
    await assertShows(page.locator('#scenario'), `${ANSWER}/codex`, 'held: the file has the answer', 'Cleanup receipt');

    const tickCodex = (ticked) => Promise.all([page.waitForResponse(/settings/), page.getByLabel('Run on codex').setChecked(ticked)]);
    await tickCodex(false);
    await page.locator('#run-failed:disabled').waitFor();
    await tickCodex(true);
    await press(page, 'Run 1 failed');
    await assertShows(page.locator('#scenario'), 'Attempt 2: FAIL', 'FAIL in the product');
    assert.equal(result('Notes.MarkupIsQuotedBack/codex', 2).outcome, 'FAIL');
    assert.deepEqual(result(`${ANSWER}/codex`).sections, {});
    await page.getByRole('button', {name: 'model:main request'}).last().click();
    await page.reload();
    await assertShows(panel(page), MARKUP);
    assert.equal(await page.locator('img').count(), 0);
  }));

  it('holds each reply until the step, and says so in the evidence', () => live(async (page, result) => {
    await page.getByLabel('Hold replies').check();
    await runAlone(page, `${ANSWER}/codex`);
    await assertShows(panel(page), 'The first request', 'Write the answer to answer.txt');
    assert.equal(await page.getByRole('button', {name: 'model:main reply'}).count(), 0);
    await press(page, 'Step');
    await assertShows(panel(page), 'New since the previous request');
    await assertShows(page.locator('.held'), 'The answer is in answer.txt.');
    assert.equal(result(`${ANSWER}/codex`).finished, false);
    await screenshot(page, 'live-held');
    await press(page, 'Step');
    await assertShows(page.locator('#scenario'), 'Note: stepped on the live page');
    assert.equal(result(`${ANSWER}/codex`).outcome, 'PASS');
    assert.equal(result(`${ANSWER}/codex`).sections.stepped.kind, 'note');
  }));

  it('steps and stops by keyboard, narrow and dark', () => live(async (page, result) => {
    await assertFits(page, page.locator('#grid .badge'));
    await screenshot(page, 'live-narrow-list');
    await page.getByLabel('Hold replies').press('Space');
    await tabTo(page, `${ANSWER}/pi: not run`);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await assertShows(panel(page), 'The first request');
    await tabTo(page, 'Step');
    await page.keyboard.press('Enter');
    await assertShows(page.locator('.held'), 'The answer is in answer.txt.');
    assert.equal(await page.evaluate('document.activeElement.textContent'), 'Step');
    await assertFits(page, panel(page));
    await screenshot(page, 'live-narrow-held');

    await page.locator('#stop').press('Enter');
    await assertShows(page.locator('.cause'), 'it was stopped from the live page');
    const {outcome, finished, cleanup} = result(`${ANSWER}/pi`);
    assert.deepEqual([outcome, finished, cleanup.survivors], ['UNTESTED', true, []]);
    await page.keyboard.press('Escape');
    await page.getByRole('link', {name: `${ANSWER}/pi: UNTESTED`}).waitFor();
  }, {viewport: NARROW, colorScheme: 'dark'}));

  it("shows the terminal's screen while it runs", () => live(async (page) => {
    await page.getByLabel('Hold replies').check();
    await runAlone(page, 'Notes.AnswerShowsOnTheScreen/pi');
    await assertShows(page.locator('.held'), 'Hello from the model');
    await page.locator('img[alt^="The screen of"][src*="Say%20hello"]').waitFor();
    await screenshot(page, 'live-terminal');
    await page.getByLabel('Hold replies').uncheck();
    await standing(page, 'Notes.AnswerShowsOnTheScreen/pi', 'PASS');
  }, {colorScheme: 'dark'}));

  it('runs a YAML file when it is saved, and shows a mistake in it', () => {
    const folder = fs.mkdtempSync(path.join(scratch, 'yaml-'));
    const save = (file, suite, expected) => {
      fs.mkdirSync(path.dirname(path.join(folder, file)), {recursive: true});
      // As editors do it.
      fs.writeFileSync(path.join(folder, 'draft'), JSON.stringify({suite, scenarios: [{
        name: 'Answers', prompt: 'hi', model: [{say: 'hello'}], witness: {said: {answer: 'last', ...expected}},
      }]}));
      fs.renameSync(path.join(folder, 'draft'), path.join(folder, file));
    };
    save('below/one.qa.yaml', 'One', {equals: 'hello'});
    save('two.qa.yaml', 'Two', {equals: 'hello'});
    return live(async (page) => {
      assert.deepEqual(await rowNames(page), ['One.Answers', 'Two.Answers']);
      save('below/one.qa.yaml', 'One', {equals: 'bye'});
      await assertShows(page.locator('#scenario'), 'FAIL in the product');
      save('below/one.qa.yaml', 'One', {equal: 'hello'});
      await assertShows(page.locator('#problems'), /one\.qa\.yaml:1.*"equals"/);
      save('below/one.qa.yaml', 'One', {equals: 'hello'});
      await assertShows(page.locator('#scenario'), 'Attempt 2: PASS');
      assert.equal(await page.textContent('#problems'), '');

      await Promise.all([page.waitForResponse(/settings/), page.getByLabel('Run on save').uncheck()]);
      save('below/three.qa.yaml', 'Three', {equals: 'hello'});
      await standing(page, 'Three.Answers/codex', 'not run');
      await standing(page, 'Two.Answers/codex', 'not run');
    }, {places: [folder], variables: {QA_TARGETS: 'codex'}});
  });

  it('runs a YAML scenario on the live model, records it and replays it', async () => {
    const folder = fs.mkdtempSync(path.join(scratch, 'yaml-'));
    const [file, script] = ['asks.qa.yaml', 'provider.json'].map((name) => path.join(folder, name));
    fs.writeFileSync(file, JSON.stringify({suite: 'Model', scenarios: [{
      name: 'Answers', prompt: 'hi', model: [{say: 'the script'}], witness: {said: {answer: 'last', contains: 'the'}},
    }]}));
    fs.writeFileSync(script, JSON.stringify(['the live model', 'the recording'].map((text) => ({type: 'text', text}))));
    const provider = await startServer('qa-mock', ['serve', '--script', script]);
    try {
      await live(async (page, result) => {
        await page.getByRole('link', {name: 'Model.Answers/codex: '}).click();
        const answers = [];
        for (const model of ['script', 'live', 'record', 'cassette']) {
          await Promise.all([page.waitForResponse(/settings/), page.getByLabel('Model', {exact: true}).selectOption(model)]);
          await press(page, 'Run');
          await page.locator('dd', {hasText: `attempt-${answers.length + 1}`}).waitFor();
          answers.push(result('Model.Answers/codex', answers.length + 1).witnesses[0]?.observed);
        }
        assert.deepEqual(answers, ['the script', 'the live model', 'the recording', 'the recording']);
        // The "real" model follows this test's script, so it is harmless in either tier.
      }, {places: [file], variables: {QA_TARGETS: 'codex', QA_LIVE_URL: `${provider.url}/v1`, QA_LIVE_UNCONFINED: '1'}});
    } finally {
      await provider.close();
    }
  });

  it("shows a server's MCP frames while a YAML scenario is held", () => live(async (page, result) => {
    const name = 'Terms.ADefinitionReachesTheModel/codex';
    await page.getByLabel('Hold replies').check();
    await runAlone(page, name);
    const frame = page.getByRole('button', {name: /mcp:glossary sent.*tools\/call/});
    for (let held = 1; await frame.count() === 0; ++held) {
      await press(page, 'Step');
      await page.getByRole('button', {name: / paused: /}).nth(held).waitFor();
    }
    await assertShows(page.getByRole('listbox'), /^tools\/call \{/, /^result \{/);
    await frame.first().click();
    await assertShows(panel(page), '"term": "lane"');
    await press(page, 'Stop');
    await standing(page, name, 'UNTESTED');
    assert.equal(result(name).reason, 'it was stopped from the live page');
  }, {places: [path.join(__dirname, '../../examples/plugin/scenarios')]}));

  it('lets the user chat with a gateway, which is then not to blame', () => live(async (page, result) => {
    const name = `Notes.GatewayAnswersAVisitor/${GATEWAY}`;
    await runAlone(page, name);
    await page.getByLabel('Sender').fill('bob');
    await page.getByLabel('Address').fill('dm:alice');
    await page.getByPlaceholder('Message').fill(MARKUP);
    await press(page, 'Send');
    await assertShows(page.locator('.chat'), 'bob cannot write in dm:alice');
    await page.getByLabel('Address').fill('dm:bob');
    await page.getByPlaceholder('Message').press('Enter');
    await assertShows(page.getByRole('log'), 'Good day, visitor.');
    await screenshot(page, 'live-chat');
    assert.deepEqual(await page.locator('.bubble').allTextContents(), [`bob${MARKUP}`, 'qa_botGood day, visitor.']);
    await standing(page, name, 'UNTESTED');
    assert.match(result(name).reason, /^after a chat message from the live page: the witness "it went to alice"/);
  }, {variables: {QA_TARGETS: GATEWAY}}));
});
