// workdir's extension for pi. `workdir setup pi` writes this file, and replaces it whole.
import { ask } from "../bridge.js";

/** @param {{ on: (name: string, handler: (event: any, context: any) => unknown) => void }} pi */
export default function (pi) {
  /** Notes that wait for the next thing that the model will read. @type {string[]} */
  const waiting = [];
  const take = () => waiting.splice(0).join("\n");

  /** @type {(name: string, context: any, call?: () => object) => Promise<string | undefined>} */
  const send = async (name, context, call) => {
    const { note, denial, message } = await ask(() => ({
      hook_event_name: name,
      session_id: context.sessionManager.getSessionId(),
      cwd: context.cwd,
      ...call?.(),
    }));
    if (note) waiting.push(note);
    try {
      if (message) context.ui.notify(message, "warning");
    } catch {
      // pi takes a throw for a denial.
    }
    return denial;
  };

  for (const name of ["session_start", "session_compact"]) {
    pi.on(name, async (_event, context) => void (await send("SessionStart", context)));
  }
  pi.on("before_agent_start", async (_event, context) => {
    await send("UserPromptSubmit", context);
    const content = take();
    return content ? { message: { customType: "workdir", content, display: false } } : undefined;
  });
  pi.on("tool_call", async (event, context) => {
    const call = () => ({ tool_name: event.toolName, tool_input: event.input, tool_use_id: event.toolCallId });
    const reason = await send("PreToolUse", context, call);
    return reason ? { block: true, reason } : undefined;
  });
  pi.on("tool_result", (event) => {
    const text = Array.isArray(event?.content) && take();
    return text ? { content: [...event.content, { type: "text", text }] } : undefined;
  });
}
