// What the tests of the report and of the live page share.
const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {after} = require('node:test');
const {pathToFileURL} = require('node:url');
const {chromium} = require('playwright-core');

const NARROW = {width: 390, height: 844};

const program = (name) => path.join(process.env.TEST_BUILD_DIR, 'bin', name);

// What describes this machine, and nothing of the run that these tests are a part of.
function environment(more) {
  const kept = /^(HOME|PATH|TMPDIR|XDG_CACHE_HOME|QA_(AGENT_CACHE|ISOLATION|SANDBOX_DIR|TIMEOUT_SCALE))$/;
  return {...Object.fromEntries(Object.entries(process.env).filter(([name]) => kept.test(name))), ...more};
}

function launchChromium(home) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM, env: {HOME: home, PATH: process.env.PATH},
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

// Call it inside describe().
function useBrowser() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'qa-test-'));
  const launched = launchChromium(scratch);
  after(async () => {
    await (await launched).close();
    fs.rmSync(scratch, {recursive: true, force: true});
  });

  // Returns the address of the report, which is moved away from its evidence.
  function report(name, write, plan) {
    const [evidence, out, planFile] = ['-evidence', '', '.json'].map((end) => path.join(scratch, name + end));
    write(evidence);
    if (plan) fs.writeFileSync(planFile, JSON.stringify(plan));
    const run = spawnSync(program('qa-lanes'), ['report', evidence, '--out', out, ...plan ? ['--plan', planFile] : []], {env: {}});
    assert.ok(run.status < 4, String(run.stderr));
    fs.rmSync(evidence, {recursive: true});
    return pathToFileURL(path.join(out, 'report.html')).href;
  }

  // Any error on the page, and any request to another place, fails the test.
  async function visit(address, check, options = {}) {
    const isFile = address.startsWith('file:');
    const own = isFile ? address.split('#')[0] : new URL(address).origin;
    const page = await (await launched).newPage({offline: isFile, viewport: {width: 1360, height: 860}, ...options});
    page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 180000));
    const trouble = [];
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('request', (request) => request.url().startsWith('data:') || request.url().startsWith(own) || trouble.push(request.url()));
    try {
      await page.goto(address);
      await page.locator('#grid tbody').waitFor({state: 'attached'});
      await check(page);
      assert.equal(await page.evaluate('window.injected'), undefined);
    } catch (error) {
      await screenshot(page, `failed-${Date.now()}`);
      throw new Error([...trouble, error.stack].join('\n'));
    } finally {
      await page.close();
    }
    assert.deepEqual(trouble, []);
  }
  return {scratch, report, visit};
}

async function screenshot(page, name) {
  if (process.env.QA_SCREENSHOTS) await page.screenshot({path: `${process.env.QA_SCREENSHOTS}/${name}.png`});
}

const rowNames = (page) => page.locator('#grid .name').allTextContents();

async function assertShows(locator, ...texts) {
  for (const text of texts) await locator.getByText(text).filter({visible: true}).first().waitFor();
}

// Nothing scrolls sideways, and each of `parts` lies within the window's width.
async function assertFits(page, parts) {
  assert.deepEqual(await page.locator('html, #scenario, #list').evaluateAll(
    (nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.id || 'html')), []);
  assert.deepEqual(await parts.evaluateAll((nodes) => nodes.filter((node) => {
    const {left, right} = node.getBoundingClientRect();
    return left < 0 || right > innerWidth;
  }).map((node) => node.textContent)), []);
}

async function tabTo(page, name) {
  const focused = () => page.evaluate('document.activeElement.ariaLabel ?? document.activeElement.textContent');
  for (let presses = 0; presses < 60 && await focused() !== name; ++presses) await page.keyboard.press('Tab');
  assert.equal(await focused(), name);
}

module.exports = {
  assertFits, assertShows, environment, launchChromium, NARROW, program, rowNames, screenshot, tabTo, useBrowser,
};
