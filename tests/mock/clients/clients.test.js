// One script, read by each provider's own client through its own stream helpers.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const { test } = require('node:test');
const { dialects } = require('./dialects.js');
const { loops } = require('./loops.js');

async function serve(t, steps) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'qa-test-'));
  const script = path.join(folder, 'script.json');
  fs.writeFileSync(script, JSON.stringify({ models: ['one', 'two'], conversations: [{ steps }] }));
  const server = spawn(process.env.QA_MOCK, ['serve', '--script', script], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(async () => {
    fs.rmSync(folder, { recursive: true });
    server.kill();
    assert.deepEqual(await once(server, 'exit'), [0, null]);
  });
  const [line] = await once(readline.createInterface(server.stdout), 'line');
  return JSON.parse(line).url;
}

const options = { timeout: 60_000 };
const text = 'Grüße, "世界" 🙂\nsecond line';
const usage = { input_tokens: 11, output_tokens: 7 };
const calls = [{ name: 'bash', arguments: { command: 'echo "é"' } }, { name: 'bash', arguments: { command: 'ls' } }];

for (const [name, loop] of Object.entries(loops)) {
  for (const stream of [true, false]) {
    test(`${name}, ${stream ? 'streamed' : 'whole'}: a tool loop breaks no rule`, options, async (t) => {
      const round = { type: 'tool_call', reasoning: text, text: 'Both.', calls };
      // biome-ignore lint/suspicious/noTemplateCurlyInString: the script's own placeholder.
      const answer = { type: 'text', text: 'It is ${result}.', capture: { result: '^42$' } };
      assert.equal(await loop(await serve(t, [round, round, answer]), stream), 'It is 42.');
    });
  }
}

for (const [name, dialect] of Object.entries(dialects)) {
  for (const stream of [true, false]) {
    const label = `${name}, ${stream ? 'streamed' : 'whole'}`;

    test(`${label}: text, reasoning and usage`, options, async (t) => {
      const said = await dialect.ask(await serve(t, [{ type: 'text', text, reasoning: 'Let me see.', usage }]), stream);
      assert.deepEqual(said, { text, reasoning: 'Let me see.', calls: [], usage: [11, 7], finish: dialect.finish.stop });
    });

    test(`${label}: parallel tool calls`, options, async (t) => {
      const said = await dialect.ask(await serve(t, [{ type: 'tool_call', text: 'Both.', calls, usage }]), stream);
      assert.equal(new Set(said.calls.map((call) => call.id)).size, 2);
      for (const call of said.calls) delete call.id;
      assert.deepEqual(said, { text: 'Both.', reasoning: '', calls, usage: [11, 7], finish: dialect.finish.calls });
    });

    test(`${label}: a reply cut at its length`, options, async (t) => {
      const said = await dialect.ask(await serve(t, [{ type: 'text', text, finish: 'length' }]), stream);
      assert.deepEqual([said.text, said.finish], [text, dialect.finish.length]);
    });

    test(`${label}: an HTTP error`, options, async (t) => {
      const url = await serve(t, [{ type: 'error', status: 429, message: 'slow down' }]);
      await assert.rejects(dialect.ask(url, stream), (error) => {
        assert.match(error.message, /slow down/);
        assert.deepEqual([error.status, dialect.errorKind(error)], [429, dialect.rateLimit]);
        return true;
      });
    });
  }

  test(`${name}: a stream in single bytes`, options, async (t) => {
    assert.equal((await dialect.ask(await serve(t, [{ type: 'text', text, fault: 'slice_bytes' }]), true)).text, text);
  });

  test(`${name}: an error inside the stream`, options, async (t) => {
    const url = await serve(t, [{ type: 'text', text, fault: 'error_event' }]);
    await assert.rejects(dialect.ask(url, true), /The server had an error/);
  });

  test(`${name}: the model list`, options, async (t) => {
    const names = [];
    for await (const model of await dialect.client(await serve(t, [])).models.list()) names.push(model.id ?? model.displayName);
    assert.deepEqual(names, ['one', 'two']);
  });
}
