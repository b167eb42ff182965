import type { JSX } from "@solidjs/web";
import { Columns2, Download, Ellipsis, Pencil, Trash2 } from "lucide";
import { createSignal, Show } from "solid-js";
import type { Session } from "../../../agent/sessions.ts";
import { nativeWindow } from "../api/native.ts";
import { api, Button, confirm, Dialog, Field, Menu, MenuItem, request, toast } from "../kit/index.ts";
import { closePane, openConversation, panes } from "../state/deck.ts";
import { shortPath, titleOf } from "../state/sessions.ts";

export function SessionMenu(props: { session: Session; label: string }): JSX.Element {
  const [title, setTitle] = createSignal<string>();
  const path = (): string => `/sessions/${encodeURIComponent(props.session.id)}`;

  async function rename(): Promise<void> {
    await api("PATCH", path(), { title: title()?.trim() });
    setTitle(undefined);
  }

  async function remove(): Promise<void> {
    const [{ id }, address] = [props.session, path()];
    const text = `“${titleOf(props.session)}” will be gone for good, and stopped if it is running. The files that it made stay.`;
    if (!(await confirm({ title: "Delete this conversation?", text, action: "Delete" }))) return;
    await api("DELETE", address);
    const pane = panes().find(({ session }) => session === id);
    if (pane) closePane(pane.key);
  }

  async function download(): Promise<void> {
    const markdown = await (await request(`${path()}/export`)).blob();
    const name = `${[...titleOf(props.session)].slice(0, 60).join("")}.md`;
    if (nativeWindow) {
      // The webview has no downloads of its own.
      const saved = await api<{ path: string }>("POST", `/downloads?name=${encodeURIComponent(name)}`, markdown);
      return toast(`Saved as ${shortPath(saved.path)}`);
    }
    const href = URL.createObjectURL(markdown);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return (
    <>
      <Menu icon={Ellipsis} label={props.label}>
        <Show when={!panes().some(({ session }) => session === props.session.id)}>
          <MenuItem icon={Columns2} onSelect={() => openConversation(props.session.id, { beside: true })}>
            Open in a new pane
          </MenuItem>
        </Show>
        <MenuItem icon={Pencil} onSelect={() => setTitle(props.session.title)}>
          Rename
        </MenuItem>
        <MenuItem icon={Download} onSelect={download}>
          Export as Markdown
        </MenuItem>
        <hr />
        <MenuItem danger icon={Trash2} onSelect={remove}>
          Delete
        </MenuItem>
      </Menu>
      <Show when={title() !== undefined}>
        <Dialog
          title="Rename conversation"
          onClose={() => setTitle(undefined)}
          onSubmit={rename}
          footer={
            <Button type="submit" variant="primary">
              Rename
            </Button>
          }
        >
          <Field bare autofocus required label="Title" value={title()} onInput={setTitle} />
        </Dialog>
      </Show>
    </>
  );
}
