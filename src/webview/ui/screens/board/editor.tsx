import type { JSX } from "@solidjs/web";
import { createSignal, Show } from "solid-js";
import type { Card } from "../../../../actions/board/cards.ts";
import { api, Button, Callout, Dialog, Field } from "../../kit/index.ts";

/** With no card, it makes one. */
export function CardEditor(props: { card?: Card; onClose(): void }): JSX.Element {
  const [title, setTitle] = createSignal(() => props.card?.title ?? "");
  const [description, setDescription] = createSignal(() => props.card?.description ?? "");

  async function save(): Promise<void> {
    const fields = { title: title(), description: description() };
    await (props.card ? api("PATCH", `/cards/${props.card.id}`, fields) : api("POST", "/cards", fields));
    props.onClose();
  }

  return (
    <Dialog
      wide
      title={props.card ? "Edit the card" : "New card"}
      onClose={props.onClose}
      onSubmit={save}
      footer={
        <>
          <Button onClick={props.onClose}>Cancel</Button>
          <Button variant="primary" type="submit">
            {props.card ? "Save" : "Add to Inbox"}
          </Button>
        </>
      }
    >
      <Show when={props.card?.source === "mcp"}>
        <Callout tone="warn">
          Another agent wrote this. Read all of it: once you start it, Mori takes it as your request.
        </Callout>
      </Show>
      <Field autofocus required label="Title" value={props.card?.title} onInput={setTitle} />
      <Field
        label="Description"
        hint="What Mori needs to know to do it."
        rows={8}
        value={props.card?.description}
        onInput={setDescription}
      />
    </Dialog>
  );
}
