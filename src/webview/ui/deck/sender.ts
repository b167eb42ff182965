import { createMemo, createSignal, flush } from "solid-js";
import type { Session, SessionPatch } from "../../../agent/sessions.ts";
import type { Conversation } from "../chat/conversation.ts";
import type { Resend } from "../chat/user-message.tsx";
import type { Draft, Message } from "../composer/draft.ts";
import { api } from "../kit/index.ts";
import { bindPane } from "../state/deck.ts";
import { sessions } from "../state/sessions.ts";

export interface Sender {
  session(): Session | undefined;
  choices(): SessionPatch;
  choose(patch: SessionPatch): Promise<void>;
  send(message: Message): Promise<void>;
  resend: Resend;
  /** How many messages were sent from here. */
  sent(): number;
}

/** What a pane does to its conversation, which it makes only when the first message is sent. */
export function createSender(key: number, conversation: Conversation, draft: Draft): Sender {
  const [pending, setPending] = createSignal<SessionPatch>({});
  const [sent, setSent] = createSignal(0);
  const session = createMemo(() => sessions()?.find(({ id }) => id === conversation.id()) ?? conversation.snapshot());
  const path = (): string => `/sessions/${encodeURIComponent(conversation.id())}`;
  let queue: Promise<unknown> = Promise.resolve();

  /** In order, so that a quick second message neither overtakes the first nor makes a second conversation. */
  function inTurn(work: () => Promise<void>): Promise<void> {
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  }

  async function post(message: Message): Promise<void> {
    try {
      if (!conversation.id()) bindPane(key, (await api<Session>("POST", "/sessions", pending())).id);
      await api("POST", `${path()}/messages`, message);
      setSent((count) => count + 1);
    } catch (error) {
      draft.restore(message);
      throw error;
    }
  }

  async function choose(patch: SessionPatch): Promise<void> {
    if (conversation.id()) await api("PATCH", path(), patch);
    // Fails as the conversation would, if there is no such folder.
    else if (patch.cwd) await api("GET", `/folders?path=${encodeURIComponent(patch.cwd)}`);
    setPending((before) => ({ ...before, ...patch }));
    flush();
  }

  return {
    session,
    sent,
    choices: () => session() ?? pending(),
    choose: (patch) => inTurn(() => choose(patch)),
    send: (message) => inTurn(() => post(message)),
    resend: ({ id, attachments }, text) =>
      inTurn(async () => {
        if (!text.trim() && !attachments?.length)
          throw new Error("The message is empty. Say what you would like done.");
        await api("POST", `${path()}/rewind`, { from: id });
        await post({ text, attachments });
      }),
  };
}
