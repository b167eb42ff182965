import { chatEntries } from "../../src/agent/entries.ts";
import { createSession } from "../../src/agent/sessions.ts";
import { textOf } from "../../src/agent/transcript.ts";

/** A scripted reply that makes one call. */
export const call = (name, input = {}) => ({ calls: [{ name, input }] });

/** A conversation with the engine in this process. `say` resolves with the turn's ending. */
export function converse(user, options = {}) {
  const agent = user.engine();
  const { id } = createSession(agent.host, { cwd: user.cwd, ...options });
  const events = [];
  agent.events.on((event) => event.session === id && events.push(event));
  const entries = (kind) => chatEntries(agent.host, id, -1).filter((entry) => entry.kind === kind);
  return {
    id,
    agent,
    events,
    entries,
    send: (text, more) => agent.send(id, { text, ...more }),
    say: async (text, more) => (await agent.send(id, { text, ...more })).done,
    reply: () => textOf(entries("assistant").at(-1).parts),
    notice: () => entries("notice").at(-1).text,
  };
}

/** Whether a request has the system prompt and tools of the one before, and begins with its messages. */
export function extend(before, after) {
  const plain = ({ system, specs, messages }) => JSON.stringify([system, specs, messages]).slice(0, -2);
  return plain(after).startsWith(plain(before));
}
