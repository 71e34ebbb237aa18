// Starts `qa-lanes ui` and `qa-mock` for the tests and the benchmark.
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const readline = require('node:readline');
const {environment, program} = require('../report/browser/support.js');

// Either program prints its URL first.
async function startServer(name, words, variables) {
  const child = spawn(program(name), words, {env: environment(variables), stdio: ['ignore', 'pipe', 'inherit']});
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(readline.createInterface(child.stdout), 'line'), ended]);
  if (typeof line !== 'string') throw new Error(`${name} exited with ${line}`);
  return {
    url: JSON.parse(line).url,
    async close() {
      child.kill();
      await ended;
    },
  };
}

const startUi = (places, variables) => startServer('qa-lanes', ['ui', ...places], {QA_WITH: 'shown', ...variables});

module.exports = {startServer, startUi};
