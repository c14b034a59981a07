// workdir's plugin for OpenCode. `workdir setup opencode` writes this file, and replaces it whole.
import { ask } from "../bridge.js";

/** @param {{ directory: string, client?: any }} project */
export const Workdir = async ({ directory, client }) => {
  /** Notes that wait for the next thing that the model will read. @type {Map<string, string[]>} */
  const waiting = new Map();
  /**
   * The note after a compaction. The system prompt is built anew for each request, so this goes in
   * every one, until a newer note is in the conversation.
   * @type {Map<string, Promise<string | undefined>>}
   */
  const standing = new Map();

  /** @type {(message: string) => Promise<void>} */
  const toast = async (message) => client.tui.showToast({ body: { message, variant: "warning" } });

  /** @type {(name: string, session: string, call?: () => object) => ReturnType<typeof ask>} */
  const tell = async (name, session, call) => {
    const reply = await ask(() => ({
      hook_event_name: name,
      session_id: session,
      cwd: directory,
      ...call?.(),
    }));
    if (reply.message) toast(reply.message).catch(() => {});
    return reply;
  };

  /** @type {(name: string, session: string, call?: () => object) => Promise<string | undefined>} */
  const send = async (name, session, call) => {
    const { note, denial } = await tell(name, session, call);
    if (note?.startsWith("SPATIAL AWARENESS")) standing.delete(session);
    if (note) waiting.set(session, [...(waiting.get(session) ?? []), note]);
    return denial;
  };

  /** @type {(session: string, deliver: (text: string) => unknown) => void} */
  const flush = (session, deliver) => {
    try {
      const notes = waiting.get(session);
      if (notes) deliver(notes.join("\n"));
      waiting.delete(session);
    } catch {
      // OpenCode takes a throw for a denial.
    }
  };

  /** @type {Record<string, (input: any, output: any) => Promise<void>>} */
  const hooks = {
    "chat.message": async ({ sessionID }, output) => {
      await send("UserPromptSubmit", sessionID);
      flush(sessionID, (text) => {
        const id = `${output.parts.at(-1).id}w`;
        const messageID = output.message.id;
        output.parts.push({ id, sessionID, messageID, type: "text", text, synthetic: true });
      });
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, output) => {
      const call = () => ({ tool_name: tool, tool_input: output.args, tool_use_id: callID });
      const denial = await send("PreToolUse", sessionID, call);
      if (denial) throw new Error(denial);
    },
    "tool.execute.after": async ({ sessionID }, output) => {
      if (typeof output?.output === "string") flush(sessionID, (text) => (output.output += `\n\n${text}`));
    },
    // This is the only way to the model after a tool's error, and after a compaction.
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const note = await standing.get(sessionID);
      if (note) output?.system?.push(note);
      flush(sessionID, (text) => output.system.push(text));
    },
    "shell.env": async ({ sessionID }, output) => {
      if (sessionID && output?.env) output.env.OPENCODE_SESSION_ID = sessionID;
    },
    event: async ({ event }) => {
      if (event?.type !== "session.compacted") return;
      const session = event.properties?.sessionID;
      // The next request may come before the answer. A message for the user is not to be repeated.
      const reply = tell("SessionStart", session, () => ({ source: "compact" }));
      standing.set(session, reply.then(({ note }) => note?.split("\nTell the user this: ")[0]));
    },
  };
  return hooks;
};
