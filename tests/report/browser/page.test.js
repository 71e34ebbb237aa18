// The report, on evidence that is written for the purpose. agents.test.js uses real agents.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const {before, describe, it} = require('node:test');
const {fileURLToPath} = require('node:url');
const {MARKUP, writeMixedRun, writeLargeRun, writeWideRun} = require('./evidence.js');
const {assertFits, assertShows, NARROW, rowNames, screenshot, tabTo, useBrowser} = require('./support.js');

const FAILURE = 'Task.ChildAnswerReachesParent/pi';

describe('report.html', () => {
  const {report, visit} = useBrowser();
  let mixed;
  before(() => { mixed = report('mixed', writeMixedRun); });

  it('opens on the verdict and the grid, worst first', () => visit(mixed, async (page) => {
    assert.equal(await page.textContent('h1'), 'DO-NOT-SHIP');
    assert.deepEqual(await rowNames(page), ['Task.ChildAnswerReachesParent', 'Task.Markup',
      'Team.MailArrives', 'Daemon.SurvivesRestart', 'Cost.Startup']);
    assert.deepEqual(await page.locator('#grid tbody tr').first().locator('td').allTextContents(),
      ['PASS 1.04 s', 'FAIL 1.04 s', 'n/a']);
    await assertShows(page.locator('#extras'), 'Targets', 'pi is not installed');
    await page.getByText('What the outcomes mean').click();
    await assertShows(page, 'says nothing for or against the agent');
  }));

  it('filters by lane, outcome and text', () => visit(mixed, async (page) => {
    await page.selectOption('#lane', 'task');
    assert.deepEqual(await rowNames(page), ['Task.ChildAnswerReachesParent', 'Task.Markup']);
    await page.getByRole('button', {name: '1 UNTESTED'}).click();
    assert.deepEqual(await rowNames(page), ['Task.Markup']);
    await page.selectOption('#lane', 'team');
    assert.equal(await page.textContent('#shown'), 'No scenario matches.');
    await page.selectOption('#lane', {index: 0});
    await page.getByRole('button', {name: '1 UNTESTED'}).click();
    for (const words of ['BUSY member', 'arrives mail', ' team  dropped codex']) {
      await page.fill('#search', words);
      assert.deepEqual(await rowNames(page), ['Team.MailArrives']);
    }
    await page.getByRole('button', {name: 'Clear the filters'}).click();
    assert.equal((await rowNames(page)).length, 5);
  }));

  it('explains a failure', () => visit(`${mixed}#task/${FAILURE}`, async (page) => {
    const dialog = page.getByRole('dialog');
    await assertShows(dialog, 'FAIL in the product', 'contains "answer-7f3a"', 'tools offered',
      `--gtest_filter=${FAILURE}`, 'pid 4711: sleep 600');
    assert.deepEqual(await dialog.locator('.chart .label').allTextContents(),
      ['scenario', 'model:parent', 'model:child', 'client:agent', 'process:agent', '']);
    await dialog.getByRole('button', {name: 'model:parent request'}).click();
    await dialog.getByText('output/agent.err').click();
    await assertShows(dialog, 'first request body', 'warning: child timed out');
  }));

  it('opens a scenario by its name or its cause', () => visit(mixed, async (page) => {
    for (const link of ['.name', '.why']) {
      await page.locator(`#grid ${link}`).first().click();
      assert.equal(await page.textContent('h2'), `${FAILURE} task`);
      await page.getByRole('button', {name: 'Close'}).click();
      await page.waitForURL(mixed);
    }
  }));

  it('says what a link fails to find', () => visit(`${mixed}#task/Task.Markup/gone%`, async (page) => {
    await assertShows(page, 'The link names task/Task.Markup/gone%, which is not among these scenarios');
    await page.getByRole('link', {name: 'Search for its name'}).click();
    assert.deepEqual(await rowNames(page), ['Task.Markup']);
    await page.goto(`${mixed}#task/${FAILURE}?attempt=7&event=99&with=gone`);
    await assertShows(page, 'has no attempt 7', 'has no event 99', 'has no other result on gone');
  }));

  it('gives a planned scenario with no record a command and advice', () => {
    const test = (name) => ({name, properties: [{name: 'ENVIRONMENT', value: ['QA_CTEST_LANE=task']}]});
    const planned = report('planned', fs.mkdirSync, {tests: [test('Task.Lost/pi')]});
    return visit(`${planned}#task/Task.Lost/pi`, (page) => assertShows(page.getByRole('dialog'),
      'Its shard may have been cancelled', 'says nothing for or against', "-R '^Task\\.Lost/pi$'"));
  });

  it('shows each outcome of six targets at any width', () => visit(report('wide', writeWideRun), async (page) => {
    for (const width of [1360, 900, NARROW.width]) {
      await page.setViewportSize({width, height: 860});
      await page.locator(width > 1100 ? '#grid:not(.cards)' : '#grid.cards').waitFor();
      assert.equal(await page.locator('#grid .badge').filter({visible: true}).count(), 12);
      await assertFits(page, page.locator('#grid .badge'));
      await screenshot(page, `six-targets-${width}`);
    }
  }));

  it('opens from a link by keyboard, and gives the focus back', () => visit(mixed, async (page) => {
    await tabTo(page, `${FAILURE}: FAIL`);
    await page.keyboard.press('Enter');
    await tabTo(page, 'Events');
    await page.keyboard.press('End');
    await page.keyboard.press('ArrowLeft');
    assert.match(await page.textContent('.event'), /signalTERM/);
    await page.keyboard.press('Escape');
    await page.waitForURL(mixed);
    assert.equal(await page.evaluate('document.activeElement.ariaLabel'), `${FAILURE}: FAIL`);
  }));

  it('keeps markup, control characters and invalid UTF-8 as text', () =>
    visit(`${mixed}#task/Task.Markup/codex`, async (page) => {
      const dialog = page.getByRole('dialog');
      await dialog.getByText('output/agent.out').click();
      await assertShows(dialog, `${MARKUP}\\x1b[31m`, `${MARKUP}\ufffd\\x00\\x07`, '\\x010', 'a line that is no event');
      assert.equal(await page.locator('img').count(), 0);
    }));

  it('renders tables, samples and pictures, and ignores other kinds', () => visit(mixed, async (page) => {
    await page.locator('#extras').getByRole('link', {name: 'Cost.Startup'}).click();
    const dialog = page.getByRole('dialog');
    await assertShows(dialog, 'median 125 ms, n = 5', 'median 410 ms, n = 4');
    assert.deepEqual(await dialog.locator('td').allTextContents(), ['codex', 'true', 'pi', '3']);
    assert.equal(await dialog.locator('.dot').count(), 9);
    assert.equal(await dialog.locator('img').evaluate((img) => img.decode().then(() => img.naturalWidth)), 320);
    assert.equal(await dialog.getByText('Hologram').count(), 0);
    await screenshot(page, 'sections');
  }));

  for (const [colorScheme, background] of [['light', 'rgb(245, 246, 248)'], ['dark', 'rgb(15, 18, 23)']]) {
    it(`follows the ${colorScheme} scheme`, () => visit(mixed, async (page) => {
      assert.equal(await page.evaluate('getComputedStyle(document.body).backgroundColor'), background);
      await screenshot(page, `${colorScheme}-overview`);
    }, {colorScheme}));
  }

  it('pages through 10,000 results, in a small file', () => {
    const large = report('large', (root) => writeLargeRun(root, 10000));
    assert.ok(fs.statSync(fileURLToPath(large)).size < 2 ** 20);
    return visit(large, async (page) => {
      assert.equal((await rowNames(page))[0], 'Big.Case4999');
      await page.click('#more');
      assert.equal(await page.textContent('#shown'), 'Showing 600 of 5,000 rows.');
      await page.fill('#search', 'Case4998/');
      await page.getByRole('link', {name: 'Big.Case4998/pi'}).click();
      await assertShows(page.getByRole('dialog'), 'the child ran its tool');
    });
  });
});
