"""A fork of codex that is described by a target file alone, and runs the shipped lanes."""

import json
import shlex

from outside import BUILD, Case, main, records, run, write

TURN = "Task.ShellCallWritesFileAndReportsBack"
HANDSHAKE = "Thread.HandshakeComesFirstAndOnlyOnce/websocket"

# The real codex behind another name, home variable, flag and server command.
FORK = """#!/bin/bash
export CODEX_HOME=${FORK_HOME:?}
[[ $1 == --version ]] && exec REAL --version
if [[ $1 == serve ]]; then
  [[ $3 != 0 ]] || { echo "port 0 is not supported" >&2; exit 2; }
  exec REAL app-server --listen "ws://127.0.0.1:$3" --ws-auth capability-token --ws-token-file "$5" 2>/dev/null
fi
words=()
for word; do [[ $word == --no-telemetry ]] || words+=("$word"); done
((${#words[@]} < $#)) || { echo "--no-telemetry is missing" >&2; exit 2; }
exec REAL "${words[@]}"
"""


class Fork(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run(BUILD / "bin/lane_task", f"--gtest_filter={TURN}/codex", QA_EVIDENCE_DIR=cls.shared / "real")
        real = shlex.quote(records(cls.shared / "real")[0]["target"]["binary"])
        cls.binary = write(cls.shared / "my-fork", FORK.replace("REAL", real), executable=True)

    def play(self, lane, scenario, expect, **server):
        write(
            self.scratch / "targets/my-fork/target.json",
            json.dumps(
                {
                    "extends": "codex",
                    "binary": str(self.binary),
                    "environment": {"FORK_HOME": "${home}/.fork", "CODEX_HOME": "${home}/.fork"},
                    "flags": {"fork": ["--no-telemetry"]},
                    "capabilities": {
                        "websocket": {
                            "commands": {
                                "serve_websocket": ["serve", "--port", "${port}", "--token-file", "${token_file}"]
                            },
                            "servers": {"websocket": {"token": "${token}"} | server},
                        }
                    },
                }
            ),
        )
        run(
            BUILD / f"bin/lane_{lane}",
            f"--gtest_filter={scenario}/my-fork",
            expect=expect,
            QA_TARGETS="my-fork",
            QA_TARGET_PATH=self.scratch / "targets",
            QA_EVIDENCE_DIR=self.scratch / "evidence",
        )
        return records(self.scratch / "evidence")[0]

    def test_runs_a_turn_with_its_own_home_and_flag(self):
        self.assertEqual(self.play("task", TURN, 0)["target"]["binary"], str(self.binary))

    def test_serves_on_a_leased_port_behind_a_token(self):
        self.assertEqual(self.play("thread", HANDSHAKE, 0, port="free", ready=None)["outcome"], "PASS")

    def test_its_refusal_of_port_0_is_quoted(self):
        self.assertIn("port 0 is not supported", self.play("thread", HANDSHAKE, 1)["reason"])

    def test_port_0_needs_an_announcement(self):
        self.assertIn('a server on port 0 needs "ready"', self.play("thread", HANDSHAKE, 3, ready=None)["reason"])


if __name__ == "__main__":
    main()
