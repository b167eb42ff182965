import type { JSX } from "@solidjs/web";
import { createSignal, For, onSettled, Show } from "solid-js";
import type { Effect } from "../../../actions/effect.ts";
import type { Answer, Question } from "../../../actions/question.ts";
import type { PendingQuestion } from "../../../agent/questions.ts";
import { api, Badge, Button, Dialog, Field, scrollable, type Tone } from "../kit/index.ts";
import { defaultsOf, Form } from "./form.tsx";
import "./question.css";

const WORDS: Record<Question["kind"], { title: string; yes: string; no: string }> = {
  approval: { title: "Mori needs your approval", yes: "Approve", no: "Decline" },
  limit: { title: "A spending limit is reached", yes: "Go on", no: "Stop here" },
  form: { title: "Mori needs an answer", yes: "Send answers", no: "Decline" },
  handover: { title: "Over to you", yes: "Continue", no: "Cancel" },
};

const EFFECTS: Partial<Record<Effect["kind"], [string, Tone]>> = {
  read: ["Reads files", "neutral"],
  write: ["Writes files", "neutral"],
  move: ["Moves files", "neutral"],
  fetch: ["Reaches the web", "neutral"],
  exec: ["Runs a command", "warn"],
  control: ["Controls the screen", "warn"],
  foreign: ["Uses a connected tool", "warn"],
  send: ["Sends for you", "warn"],
  publish: ["Publishes", "warn"],
  delete: ["Deletes", "danger"],
  discard: ["Deletes", "danger"],
  purchase: ["Spends money", "danger"],
};

/** A click that was on its way to something else, such as the question before, must not approve this one. */
const ARMING_MS = 400;

/** Characters that draw nothing, or reorder their neighbours, could make a command read as another. */
function exposed(text: string): string {
  return text.replace(
    /(?![\t\n]|\r\n)[\p{Cc}\u200B\u202A-\u202E\u2060-\u2069\uFEFF\u{E0000}-\u{E007F}]/gu,
    (hidden) => `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );
}

/** The question does not change: a new one gets a new dialog. */
export function QuestionDialog(props: { question: PendingQuestion; from: string; onLater(): void }): JSX.Element {
  const { id, kind, title, reason, detail, effects = [], rung, word, grant, form, picture } = props.question;
  const words = WORDS[kind];
  const [armed, setArmed] = createSignal(false);
  const [typed, setTyped] = createSignal("");
  const [remember, setRemember] = createSignal(false);
  const [feedback, setFeedback] = createSignal("");
  const [values, setValues] = createSignal(defaultsOf(form ?? {}));
  const instead = (): string => feedback().trim();
  const ready = (): boolean => armed() && (!word || typed().trim().toLowerCase() === word);
  const answer = (given: Answer): Promise<unknown> => api("POST", `/questions/${id}`, given);
  const decline = (): Promise<unknown> => answer({ approved: false, feedback: instead() || undefined });

  onSettled(() => {
    const timer = setTimeout(setArmed, ARMING_MS, true);
    return () => clearTimeout(timer);
  });

  // Enter in the empty "instead" field must never approve.
  function pressInstead(event: KeyboardEvent): void {
    if (event.key === "Enter" && !instead()) event.preventDefault();
  }

  function submit(): unknown {
    if (instead()) return decline();
    return ready() && answer({ approved: true, remember: remember(), word: word && typed(), values: form && values() });
  }

  const footer = (
    <>
      <span class="grow truncate muted">{props.from}</span>
      <Show
        when={!instead()}
        fallback={
          <Button type="submit" variant="primary">
            Decline and send this
          </Button>
        }
      >
        <Button onClick={decline}>{words.no}</Button>
        <Button type="submit" variant={rung === "typed" ? "danger" : "primary"} disabled={!ready()}>
          {words.yes}
        </Button>
      </Show>
    </>
  );
  return (
    <Dialog
      wide
      class="question"
      title={words.title}
      closeLabel="Decide later"
      onClose={props.onLater}
      onSubmit={submit}
      footer={footer}
    >
      <div>
        <h3>{exposed(title)}</h3>
        <p class="question-reason">{reason.replace(/[^.?!]$/, "$&.")}</p>
      </div>
      {picture && (
        <div class="question-picture">
          <img src={`data:${picture.mime};base64,${picture.data}`} alt="Where the step will land" />
          {picture.mark && <span style={{ left: `${picture.mark[0] * 100}%`, top: `${picture.mark[1] * 100}%` }} />}
        </div>
      )}
      <Show when={detail}>
        {(text) => (
          <pre class={{ prose: kind === "form" }} ref={scrollable}>
            {exposed(text())}
          </pre>
        )}
      </Show>
      <div class="cluster">
        <For each={effects.flatMap((effect) => (EFFECTS[effect] ? [EFFECTS[effect]] : []))}>
          {([name, tone]) => <Badge tone={tone}>{name}</Badge>}
        </For>
        {rung === "typed" && <Badge tone="danger">Cannot be undone</Badge>}
      </div>
      {form && <Form schema={form} values={values()} onChange={setValues} />}
      {word && <Field label={`Type “${word}” to approve`} onInput={setTyped} />}
      {grant && (
        <label class="check">
          <input type="checkbox" onChange={(event) => setRemember(event.currentTarget.checked)} />
          <span>Always allow: {grant}</span>
        </label>
      )}
      {(kind === "approval" || kind === "handover") && (
        <input
          class="input"
          aria-label="No, do this instead"
          placeholder="No, do this instead…"
          onInput={(event) => setFeedback(event.currentTarget.value)}
          onKeyDown={pressInstead}
        />
      )}
    </Dialog>
  );
}
