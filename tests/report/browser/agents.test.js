// The report, on the evidence of real agents, whose requests are long and whose events come in bursts.
const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {before, describe, it} = require('node:test');
const {MARKUP} = require('./evidence.js');
const {assertFits, assertShows, environment, NARROW, program, screenshot, tabTo, useBrowser} = require('./support.js');

const CHILD = 'task/Task.ChildAnswerReachesParent';
const ANSWER = 'shown/Notes.ToolWritesTheAnswer';

function runAgents(evidence) {
  const run = (lane, filter, status, more) => {
    const env = environment({QA_EVIDENCE_DIR: evidence, QA_RUN_ID: 'nightly-41', QA_WITH: 'shown', ...more});
    const done = spawnSync(program(lane), [`--gtest_filter=${filter}`], {env, timeout: 400000});
    assert.equal(done.status, status, `${done.stdout}${done.stderr}`);
  };
  run('lane_task', 'Task.ChildAnswerReachesParent/*', 0);
  run('lane_shown', 'Notes.ToolWrites*:Notes.Markup*:Notes.SecondTurn*/pi', 1, {SPECIMEN_EXPECTS: '41'});
  run('lane_shown', 'Notes.ToolWrites*/pi:Notes.AnswerShows*/pi', 0);
}

describe('report.html of real agents', () => {
  const {report, visit} = useBrowser();
  let real;
  before(() => { real = report('real', runAgents); });

  const panel = (page) => page.getByRole('region', {name: 'Selected event'});
  const request = (page, row, number) => page.getByRole('button', {name: `model:${row} request`}).nth(number);

  for (const target of ['codex', 'pi']) {
    it(`shows what is new in a request of ${target}`, () => visit(`${real}#${ANSWER}/${target}`, async (page) => {
      await request(page, 'main', 1).click();
      assert.deepEqual(await panel(page).locator('h4').allTextContents(), ['New since the previous request']);
      const [call, result, ...others] = await panel(page).locator('.message').allTextContents();
      assert.match(call, /^Modelcalls .*echo 42/s);
      assert.match(result, /^Result of (?!a tool).*42/s);
      assert.deepEqual(others, []);
      await panel(page).getByText('earlier message').click();
      await assertShows(panel(page), 'Write the answer to answer.txt');
      await panel(page).getByText('Raw request').click();
      const raw = await panel(page).locator('details:last-child > pre').textContent();
      assert.ok(raw.length > 5000 && !/^\s*null,?$/m.test(raw), 'the repeated parts are back');
    }));

    it(`opens each of ${target}'s events by a click on its mark`, () => visit(`${real}#${CHILD}/${target}`, async (page) => {
      await panel(page).waitFor();
      const marks = await page.locator('.mark').all();
      assert.ok(marks.length > 15);
      // A click on a mark that another covers would not come about.
      for (const mark of marks) {
        await mark.click();
        assert.ok((await mark.getAttribute('title')).startsWith(
          (await panel(page).locator('header > *').allTextContents()).join(' ')));
      }
    }));

    it(`keeps ${target}'s markup as text`, () => visit(`${real}#shown/Notes.MarkupIsQuotedBack/${target}`, async (page) => {
      for (const mark of [request(page, 'main', 0), request(page, 'main', 1), page.getByRole('button', {name: 'reply: say'})]) {
        await mark.click();
        await assertShows(panel(page).locator('.message').last(), MARKUP);
      }
      assert.equal(await page.locator('img').count(), 0);
    }));
  }

  it('has the whole of a long system prompt', () => visit(`${real}#${ANSWER}/codex`, async (page) => {
    await request(page, 'main', 1).click();
    await panel(page).getByText('System prompt').click();
    const text = await panel(page).locator('details[open] > pre').textContent();
    assert.ok(text.length > 17000, `${text.length} characters`);
  }));

  it('shows a change of the system prompt or the tools as a difference', () =>
    visit(`${real}#shown/Notes.SecondTurnHasNewInstructions/pi`, async (page) => {
      await request(page, 'main', 1).click();
      assert.deepEqual(await panel(page).locator('del, ins').allTextContents(), ['- Answer in French.', '+ Answer in Welsh.']);
      await assertShows(panel(page), 'The history was rewritten');
      await screenshot(page, 'system-prompt');
      await page.goto(`${real}#${CHILD}/pi`);
      await request(page, 'parent', 1).click();
      await assertShows(panel(page).locator('section', {hasText: 'The tools changed'}), /^subagent$/);
      await screenshot(page, 'tools');
    }));

  it('opens on the failure, whose mark is red and uncovered', () => visit(`${real}#${ANSWER}/codex`, async (page) => {
    await assertShows(panel(page), 'failed: the file has the answer');
    await page.locator('.mark.fail').last().click();
    await assertShows(panel(page), 'did not hold');
    await page.locator('.mark.fail').first().click();
    await assertShows(panel(page), 'is equal to "41');
  }));

  it('opens a flaky PASS on the attempt that failed', () => visit(real, async (page) => {
    await page.getByRole('link', {name: 'PASS, flaky'}).click();
    await assertShows(page.getByRole('dialog'), 'Flaky: attempt 1 of 2 was FAIL', 'FAIL in the product');
    await page.getByRole('button', {name: 'Attempt 2: PASS'}).click();
    await assertShows(page.getByRole('dialog'), 'held: the file has the answer');
    assert.equal(await page.getByText('FAIL in the product').count(), 0);
  }));

  it('keeps all that was chosen over a reload, Back and Forward', () => visit(real, async (page) => {
    const entries = await page.evaluate('history.length');
    await page.fill('#search', 'answer tool');
    await page.selectOption('#lane', 'shown');
    await page.getByRole('button', {name: '1 PASS, flaky'}).click();
    const filtered = page.url();
    for (let times = 0; times < 3; ++times) {
      await page.getByRole('link', {name: 'PASS, flaky'}).click();
      await page.keyboard.press('Escape');
      await page.waitForURL(filtered);
    }
    await page.getByRole('link', {name: 'PASS, flaky'}).click();
    await page.getByRole('button', {name: 'Attempt 2: PASS'}).click();
    await request(page, 'main', 1).click();
    assert.equal(await page.evaluate('history.length'), entries + 1);
    const assertChosen = async () => {
      await assertShows(panel(page), 'New since the previous request');
      assert.equal(await page.getByRole('button', {name: 'Attempt 2'}).getAttribute('aria-pressed'), 'true');
    };
    await page.reload();
    await assertChosen();
    await page.goBack();
    await page.getByRole('dialog').waitFor({state: 'hidden'});
    assert.deepEqual([await page.inputValue('#search'), await page.inputValue('#lane'),
      await page.textContent('#outcomes [aria-pressed="true"]')], ['answer tool', 'shown', '1 PASS, flaky']);
    await page.goForward();
    await assertChosen();
    await visit(page.url(), (other) => assertShows(panel(other), 'New since the previous request'));
  }));

  it('shows one scenario on two targets side by side', () => visit(`${real}#${CHILD}/codex`, async (page) => {
    await page.getByLabel('Compare with').selectOption('pi');
    const [left, right] = await page.locator('.side').all();
    await request(right, 'child', 1).click();
    await request(left, 'child', 0).click();
    await page.reload();
    await assertShows(panel(left), 'The first request');
    await assertShows(panel(right), 'Result of bash');
    const [one, other] = [await left.boundingBox(), await right.boundingBox()];
    assert.ok(one.x + one.width <= other.x && one.y === other.y);
    await screenshot(page, 'side-by-side');
  }));

  it('shows the screen that a wait saw', () => visit(`${real}#shown/Notes.AnswerShowsOnTheScreen/pi`, async (page) => {
    await page.getByRole('button', {name: /terminal:.* screen/}).last().click();
    await assertShows(panel(page).locator('pre'), 'Hello from the model');
  }));

  for (const [name, options] of Object.entries({wide: {}, 'narrow and dark': {viewport: NARROW, colorScheme: 'dark'}})) {
    it(`works by keyboard, ${name}`, () => visit(real, async (page) => {
      await assertFits(page, page.locator('#grid .badge'));
      await screenshot(page, `${name} overview`);
      await tabTo(page, 'Notes.ToolWritesTheAnswer/codex: FAIL');
      await page.keyboard.press('Enter');
      await panel(page).waitFor();
      await screenshot(page, `${name} failure`);
      await tabTo(page, 'Events');
      for (const key of ['End', 'ArrowUp', 'Home', 'ArrowRight', 'ArrowDown', 'ArrowDown', 'ArrowDown']) {
        await page.keyboard.press(key);
        assert.deepEqual(await page.locator('[aria-selected="true"], .mark[aria-pressed="true"], .event > header')
          .evaluateAll((nodes) => nodes.map((node) => {
            const {left, top, height} = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(left + 5, top + height / 2));
          })), [true, true, true], `after ${key}, the mark, the line and the content show`);
      }
      await assertFits(page, panel(page));
      await screenshot(page, `${name} request`);
      const chosen = page.url();
      const browsers = await page.getByRole('listbox').evaluate((list) =>
        list.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft', altKey: true, bubbles: true, cancelable: true})));
      assert.deepEqual([browsers, page.url()], [true, chosen], 'Alt+Left is left to the browser');
    }, options));
  }

  it('renders the evidence of the first release', () => {
    const released = report('released', (to) => fs.cpSync(path.join(__dirname, '../released'), to, {recursive: true}));
    return visit(`${released}#task/Task.ShellCallWritesFileAndReportsBack/pi`, async (page) => {
      await assertShows(page.getByRole('dialog'), 'Witnesses', 'Cleanup receipt');
      assert.equal(await page.getByRole('listbox').getByRole('option').count(), 3);
    });
  });
});
