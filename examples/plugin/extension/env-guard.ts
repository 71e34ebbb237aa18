// A pi extension that refuses shell commands which name a .env file.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const ENV_FILE: RegExp = /(^|[^\w])\.env\b/;

export default function envGuard(pi: ExtensionAPI): void {
  pi.on("tool_call", (event) => {
    if (event.toolName !== "bash" || !ENV_FILE.test(String(event.input.command))) return undefined;
    return { block: true, reason: "env-guard: commands may not touch .env files" };
  });
}
