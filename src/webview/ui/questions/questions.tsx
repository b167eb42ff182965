import type { JSX } from "@solidjs/web";
import { createMemo, createSignal, Show, untrack } from "solid-js";
import type { PendingQuestion } from "../../../agent/questions.ts";
import { focusedPane } from "../state/deck.ts";
import { questions, sessions } from "../state/sessions.ts";
import { view } from "../state/view.ts";
import { QuestionDialog } from "./question.tsx";

const [picked, setPicked] = createSignal<string>();
const [putOff, setPutOff] = createSignal<string[]>([]);

export function showQuestion(question: PendingQuestion | undefined): void {
  setPicked(question?.id);
}

function isWriting(): boolean {
  const field = document.activeElement;
  return field instanceof HTMLTextAreaElement && field.value !== "";
}

/** A question opens by itself only in the focused conversation, and never over a half-written message. */
export function Questions(): JSX.Element {
  const unbidden = ({ id, session }: PendingQuestion): boolean =>
    view() === "" && session === focusedPane()?.session && !putOff().includes(id) && !isWriting();
  const current = createMemo(() => questions()?.find(({ id }) => id === picked()) ?? questions()?.find(unbidden), {
    equals: (a, b) => a?.id === b?.id,
  });
  function later({ id }: PendingQuestion): void {
    setPicked(undefined);
    setPutOff((all) => [...all, id]);
  }
  return (
    <Show when={current()} keyed>
      {(question) => (
        <QuestionDialog
          question={question}
          from={untrack(sessions)?.find(({ id }) => id === question.session)?.title ?? ""}
          onLater={() => later(question)}
        />
      )}
    </Show>
  );
}
