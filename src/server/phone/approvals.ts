// Puts the questions of the phone's conversation, and of scheduled jobs, to the paired chat.
import { splitText, TELEGRAM_TEXT } from "../../actions/messaging/chat/split.ts";
import { openBot } from "../../actions/messaging/chat/telegram.ts";
import { getState } from "../../actions/messaging/state.ts";
import type { Question } from "../../actions/question.ts";
import type { Agent } from "../../agent/agent.ts";
import type { PendingQuestion } from "../../agent/questions.ts";
import { findSession } from "../../agent/sessions.ts";
import { explain } from "../../host/failure.ts";
import { tellPhone } from "./tell.ts";
import type { Incoming } from "./updates.ts";

export interface Approvals {
  /** Shows one question, or takes the buttons off one that is over. Says whether there was anything to do. */
  showNext(signal: AbortSignal): Promise<boolean>;
  /** Takes a button's data, and gives what to flash on the phone. */
  press(data: string): string;
  /** Takes a message if it is the typed answer to a question. */
  hear(message: Incoming): boolean;
}

/** A longer preview comes as a file. */
const MOST_PARTS = 5;
const YES: Record<Question["kind"], string> = { approval: "Approve", limit: "Go on", handover: "Continue", form: "" };

export function createApprovals(agent: Agent): Approvals {
  const { host, questions } = agent;
  /** Where each question's buttons are, by its id. */
  const shown = new Map<string, { chat: number; message: number }>();

  function belongs({ session }: PendingQuestion): boolean {
    return session === getState(host, "conversation")?.session || agent.turn(session)?.options.job !== undefined;
  }

  async function show(question: PendingQuestion, chat: number, signal: AbortSignal): Promise<void> {
    const { id, session, title, reason, detail, word, kind } = question;
    const job = agent.turn(session)?.options.job && `Scheduled: ${findSession(host, session)?.title}`;
    const how = word
      ? `To approve, reply to this message with the word "${word}".`
      : kind === "form" && "The form can be filled in only in Mori's window.";
    const text = host.secrets.mask([job, title, `Why I ask: ${reason}`, detail, how].filter(Boolean).join("\n\n"));
    const parts = splitText(text, TELEGRAM_TEXT);
    const bot = await openBot(host);
    let last = parts.pop() as string;
    if (parts.length < MOST_PARTS) for (const part of parts) await bot.say(chat, part, signal);
    else {
      await bot.upload(chat, { name: "question.txt", bytes: Buffer.from(text) }, signal);
      last = [title.slice(0, 1000).toWellFormed(), "The whole of it is in the file above.", how]
        .filter(Boolean)
        .join("\n\n");
    }
    const { message_id } = await bot.say(chat, last, signal, { reply_markup: { inline_keyboard: buttons(question) } });
    shown.set(id, { chat, message: message_id });
  }

  return {
    async showNext(signal) {
      const chat = getState(host, "phone")?.chat;
      if (chat === undefined) return false;
      const pending = questions.pending();
      const next = pending.find((question) => shown.get(question.id)?.chat !== chat && belongs(question));
      const over = [...shown].find(([id]) => !pending.some((question) => question.id === id));
      if (next) await show(next, chat, signal);
      else if (over) {
        const [id, { chat: chat_id, message: message_id }] = over;
        shown.delete(id);
        // Buttons that stay do no harm, since their question is gone.
        await (await openBot(host)).call("editMessageReplyMarkup", { chat_id, message_id }, signal).catch(() => {});
      }
      return Boolean(next ?? over);
    },
    press(data) {
      const [choice, id = ""] = data.split(" ");
      try {
        questions.answer(id, { approved: choice === "yes" || choice === "always", remember: choice === "always" });
        return choice === "no" ? "Declined." : "Approved.";
      } catch (error) {
        return explain(error);
      }
    },
    hear({ text = "", reply_to_message: replied, forward_origin }) {
      const typed = questions.pending().filter(({ id, word }) => word && shown.has(id));
      const meant = typed.find(({ id }) => shown.get(id)?.message === replied?.message_id);
      const spoken = (each: PendingQuestion): boolean => each.word === text.trim().toLowerCase();
      if (forward_origin || !(meant || typed.some(spoken))) return false;
      // The word counts only as a reply, which ties it to the one question that the person has read.
      if (meant && spoken(meant)) questions.answer(meant.id, { approved: true, word: text });
      else
        tellPhone(
          host,
          "Nothing was approved. Reply to the question itself (swipe it, or hold it), with just its word.",
        );
      return true;
    },
  };
}

function buttons({ id, kind, word, grant }: PendingQuestion): object[][] {
  const button = (text: string | false | undefined, choice: string): object[] =>
    text ? [{ text, callback_data: `${choice} ${id}` }] : [];
  return [
    [...button(!word && YES[kind], "yes"), ...button("Decline", "no")],
    button(grant && `Always: ${grant}`, "always"),
  ].filter((row) => row.length > 0);
}
