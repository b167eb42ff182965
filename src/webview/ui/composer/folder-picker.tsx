import type { JSX } from "@solidjs/web";
import { CornerLeftUp, Folder as FolderIcon } from "lucide";
import { createSignal, For, Show, untrack } from "solid-js";
import type { Folder } from "../../../server/routes/desktop.ts";
import { Button, Dialog, Field, Icon, resource } from "../kit/index.ts";
import { fileName, sessions, shortPath } from "../state/sessions.ts";
import "./folder-picker.css";

const RECENT = 4;

/** The webview has no dialog of its own for a folder, and a browser's would not tell its path. */
export function FolderPicker(props: {
  start: string;
  onChoose(path: string): Promise<unknown>;
  onClose(): void;
}): JSX.Element {
  const [path, setPath] = createSignal(untrack(() => shortPath(props.start)));
  const folder = resource<Folder>(() => `/folders?path=${encodeURIComponent(path().trim() || "~")}`);
  const recent = (): string[] => [...new Set(sessions()?.map(({ cwd }) => cwd))].slice(0, RECENT);
  let list!: HTMLDivElement;

  function enter(next: string): void {
    setPath(shortPath(next));
    list.focus();
  }

  async function choose(): Promise<void> {
    await folder.refetch();
    await props.onChoose((!folder.error() && folder()?.path) || path());
    props.onClose();
  }

  const footer = (
    <Button type="submit" variant="primary">
      Work in this folder
    </Button>
  );
  return (
    <Dialog title="Working folder" onClose={props.onClose} onSubmit={choose} footer={footer}>
      <Field bare autofocus mono label="Path" value={path()} onInput={setPath} />
      <div class="cluster">
        <Button small onClick={() => enter("~")}>
          Home
        </Button>
        <For each={recent()}>
          {(used) => (
            <Button small onClick={() => enter(used)}>
              {fileName(used)}
            </Button>
          )}
        </For>
      </div>
      <div ref={list} class="folders" tabindex="-1">
        <Show when={!folder.error()} fallback={<p class="muted">{folder.error()}</p>}>
          <Show when={folder()?.parent}>
            {(parent) => (
              <button type="button" class="menu-item" onClick={() => enter(parent())}>
                <Icon of={CornerLeftUp} /> Up one folder
              </button>
            )}
          </Show>
          <For each={folder()?.folders} keyed={({ path }) => path}>
            {(inner) => (
              <button type="button" class="menu-item" onClick={() => enter(inner().path)}>
                <Icon of={FolderIcon} /> {inner().name}
              </button>
            )}
          </For>
          <Show when={folder()?.more}>{(more) => <p class="muted">Type a path to reach {more()} more.</p>}</Show>
        </Show>
      </div>
    </Dialog>
  );
}
