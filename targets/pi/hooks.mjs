// A pi extension that runs commands as hooks. hooks.json in pi's folder lists them by pi's event.
// Each gets the event as JSON on stdin. Exit code 2 blocks a tool call, with stderr as the reason.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const BLOCKS = 2;

/** @param {{ on(event: string, handler: (event: object) => object | undefined): void }} pi */
export default function runCommandsAsHooks(pi) {
  /** @type {Record<string, string[]>} */
  const hooks = JSON.parse(readFileSync(`${process.env.PI_CODING_AGENT_DIR}/hooks.json`, "utf8"));
  for (const [name, commands] of Object.entries(hooks)) {
    for (const command of commands) {
      pi.on(name, (event) => {
        const run = spawnSync(command, { shell: true, input: JSON.stringify(event), encoding: "utf8", timeout: 60_000 });
        return name === "tool_call" && run.status === BLOCKS ? { block: true, reason: run.stderr } : undefined;
      });
    }
  }
}
