import type { JSX } from "@solidjs/web";
import { ArrowUp, File, Paperclip, Pause, Play, Square, X } from "lucide";
import { createMemo, For, flush, Show } from "solid-js";
import type { Conversation } from "../chat/conversation.ts";
import { api, attempt, Icon, IconButton, Spinner } from "../kit/index.ts";
import { overview } from "../state/providers.ts";
import { fileName } from "../state/sessions.ts";
import type { Draft, Message } from "./draft.ts";
import { Meter } from "./meter.tsx";
import { ModelPicker } from "./model-picker.tsx";
import { type Choosing, LevelPicker, StagePicker, WorkingFolder } from "./pickers.tsx";
import { createCompletion } from "./slash.tsx";
import { pasteInto } from "./transfer.ts";
import "./composer.css";

/** What WebKit gives for the Enter that confirms a composition, after it has said that the composition ended. */
const COMPOSING = 229;

interface ComposerProps extends Choosing {
  conversation: Conversation;
  draft: Draft;
  send(message: Message): Promise<void>;
}

export function Composer(props: ComposerProps): JSX.Element {
  const { conversation, draft } = props;
  const completion = createCompletion(draft);
  const busy = createMemo(() => conversation.activity() !== "idle");
  const paused = (): boolean => conversation.activity() === "paused";
  const ready = (): boolean =>
    draft.uploading().length === 0 && Boolean(draft.text().trim() || draft.attachments().length);
  let field!: HTMLTextAreaElement;
  let chooser!: HTMLInputElement;

  function send(): void {
    flush();
    if (!ready()) return;
    const message = { text: draft.text(), attachments: draft.attachments() };
    draft.clear();
    field.focus();
    void attempt(() => props.send(message));
  }

  async function control(verb: "pause" | "resume" | "stop"): Promise<void> {
    if (verb === "stop") field.focus();
    await api("POST", `/sessions/${encodeURIComponent(conversation.id())}/${verb}`);
  }

  function press(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === COMPOSING) return;
    if (completion.take(event)) event.preventDefault();
    else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      send();
    }
  }

  return (
    <div class="composer">
      {completion.list}
      <div class="composer-box">
        <Attachments draft={draft} />
        <div class="composer-field" data-text={draft.text().slice(0, 4000)}>
          <textarea
            ref={field}
            rows="1"
            dir="auto"
            aria-label="Message"
            aria-autocomplete="list"
            aria-activedescendant={completion.active()}
            placeholder={busy() ? "Type to steer the task" : "Give Mori a task, or type / for commands"}
            value={draft.text()}
            onInput={(event) => draft.write(event.currentTarget.value)}
            onKeyDown={press}
            onPaste={(event) => pasteInto(draft, event)}
          />
        </div>
        <div class="composer-bar">
          <IconButton small icon={Paperclip} label="Attach files" onClick={() => chooser.click()} />
          <input
            ref={chooser}
            type="file"
            multiple
            hidden
            onChange={() => {
              draft.attach([...(chooser.files ?? [])]);
              chooser.value = "";
            }}
          />
          <span class="grow" />
          <ModelPicker
            label="Model"
            class="shrinks"
            value={props.choices.model ?? null}
            usual={{ name: "Default", model: overview()?.model }}
            onChange={(model) => props.choose({ model })}
          />
          <StagePicker choices={props.choices} choose={props.choose} />
          <Show when={busy()}>
            <IconButton
              class="round"
              variant="secondary"
              icon={paused() ? Play : Pause}
              label={paused() ? "Resume" : "Pause"}
              onClick={() => control(paused() ? "resume" : "pause")}
            />
            <IconButton
              class="round stop"
              variant="secondary"
              icon={Square}
              label="Stop"
              onClick={() => control("stop")}
            />
          </Show>
          <Show when={!busy() || ready()}>
            <IconButton
              class="round"
              variant="primary"
              icon={ArrowUp}
              label="Send"
              disabled={!ready()}
              onClick={send}
            />
          </Show>
        </div>
      </div>
      <div class="composer-foot">
        <WorkingFolder choices={props.choices} choose={props.choose} />
        <LevelPicker choices={props.choices} choose={props.choose} />
        <span class="grow" />
        <Show when={conversation.meter()?.calls ? conversation.meter() : undefined}>
          {(reading) => <Meter conversation={conversation} reading={reading()} />}
        </Show>
      </div>
    </div>
  );
}

function Attachments(props: { draft: Draft }): JSX.Element {
  return (
    <div class="attachments cluster">
      <For each={props.draft.attachments()}>
        {(path) => (
          <span class="chip" title={path}>
            <Icon of={File} />
            <span class="truncate">{fileName(path)}</span>
            <IconButton small icon={X} label={`Remove ${fileName(path)}`} onClick={() => props.draft.detach(path)} />
          </span>
        )}
      </For>
      <For each={props.draft.uploading()}>
        {(file) => (
          <span class="chip">
            <Spinner />
            <span class="truncate">{file.name}</span>
          </span>
        )}
      </For>
    </div>
  );
}
