import type { JSX } from "@solidjs/web";
import { CornerDownRight, Paperclip, Pencil } from "lucide";
import { createSignal, For, Show } from "solid-js";
import { Button, CopyButton, Dialog, Field, Icon, IconButton } from "../kit/index.ts";
import { fileName } from "../state/sessions.ts";
import type { EntryOf } from "./conversation.ts";
import "./user-message.css";

export type Resend = (entry: EntryOf<"user">, text: string) => Promise<void>;

export function UserMessage(props: { entry: EntryOf<"user">; resend?: Resend }): JSX.Element {
  const [edited, setEdited] = createSignal<string>();
  async function resend(): Promise<void> {
    await props.resend?.(props.entry, edited() ?? "");
    setEdited(undefined);
  }
  return (
    <div class="said" data-entry={props.entry.id}>
      <div class="said-actions">
        <CopyButton text={props.entry.text} label="Copy message" />
        <Show when={props.resend && !props.entry.steering}>
          <IconButton small icon={Pencil} label="Edit and resend" onClick={() => setEdited(props.entry.text)} />
        </Show>
      </div>
      <div class="bubble">
        <Show when={props.entry.steering}>
          <small>
            <Icon of={CornerDownRight} /> Sent mid-task
          </small>
        </Show>
        <For each={props.entry.images}>
          {(image) => <img src={`data:${image.mime};base64,${image.data}`} alt="Attached" />}
        </For>
        <For each={props.entry.attachments}>
          {(path) => (
            <small title={path}>
              <Icon of={Paperclip} /> {fileName(path)}
            </small>
          )}
        </For>
        <p dir="auto">{props.entry.text}</p>
      </div>
      <Show when={edited() !== undefined}>
        <Dialog
          wide
          title="Edit and resend"
          onClose={() => setEdited(undefined)}
          onSubmit={resend}
          footer={
            <Button type="submit" variant="primary">
              Resend
            </Button>
          }
        >
          <p class="muted">
            This replaces the message and everything after it. Changes to files stay unless you undo them first.
          </p>
          <Field bare autofocus label="Your message" rows={6} value={edited()} onInput={setEdited} />
        </Dialog>
      </Show>
    </div>
  );
}
