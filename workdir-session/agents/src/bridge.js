import { execFile } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = ["workdir", "hook"];
const TIMEOUT_MS = 3000;

/**
 * Passes one event to `workdir hook`. It never throws: after any failure the tool just runs.
 * @param {() => object} event Makes the payload.
 * @returns {Promise<{ note?: string, denial?: string, message?: string }>}
 */
export function ask(event) {
  return new Promise((resolve) => {
    try {
      const payload = JSON.stringify(event());
      const child = execFile(PROGRAM, ARGUMENTS, { windowsHide: true }, (_error, stdout) => {
        clearTimeout(timer);
        try {
          const { hookSpecificOutput: said, systemMessage: message } = JSON.parse(stdout);
          resolve({ note: said?.additionalContext, denial: said?.permissionDecisionReason, message });
        } catch {
          resolve({});
        }
      });
      const timer = setTimeout(() => {
        child.kill("SIGKILL");
        resolve({});
      }, TIMEOUT_MS);
      child.stdin?.on("error", () => {}).end(payload);
    } catch {
      resolve({});
    }
  });
}
