import type { JSX } from "@solidjs/web";
import { File, FileDiff, Folder, FolderOpen, Redo2, Undo2 } from "lucide";
import { createContext, createMemo, createSignal, For, Show, useContext } from "solid-js";
import type { ChangedTurn } from "../../../actions/undo/changes.ts";
import type { Finding } from "../../../actions/verify.ts";
import type { UndoResult } from "../../../agent/undo.ts";
import { api, Badge, Button, Icon, IconButton, toast } from "../kit/index.ts";
import { fileName, shortPath } from "../state/sessions.ts";
import { Review } from "./review.tsx";
import "./files.css";

/** The conversation's turns that changed files. */
export const ChangedTurns = createContext<() => ChangedTurn[] | undefined>();

const FEW = 4;
const STATES = { applied: "", undone: "Undone", partial: "Partly undone", expired: "Too old to undo" };

/** The files that a turn left, under its verdict (the children), with the way to take it all back. */
export function Files(props: { turn: string; findings: Finding[]; children: JSX.Element }): JSX.Element {
  const changedTurns = useContext(ChangedTurns);
  const state = createMemo(() => changedTurns()?.find(({ turn }) => turn === props.turn)?.state);
  const [shown, setShown] = createSignal(FEW);
  const [reviewing, setReviewing] = createSignal(false);
  const files = createMemo(() =>
    props.findings.filter(
      ({ subject, claim, state }) => state === "confirmed" && claim !== "is gone" && /^([a-z]:)?[\\/]/i.test(subject),
    ),
  );

  async function revert(direction: "undo" | "redo"): Promise<void> {
    const { failed } = await api<UndoResult>("POST", `/${direction}`, { turn: props.turn });
    if (failed) toast("Some files were left alone. The end of the conversation says which, and why.", "danger");
  }

  return (
    <Show when={props.findings.length > 0 || state()}>
      <div class="files">
        <div class="files-head">
          <Show
            when={state() !== "undone" && props.findings.length > 0}
            fallback={<span class="grow muted">This turn changed files.</span>}
          >
            {props.children}
          </Show>
          <Show when={state()}>
            {(state) => (
              <div class="cluster">
                <Show when={STATES[state()]}>{(name) => <Badge>{name()}</Badge>}</Show>
                <Button small variant="ghost" icon={FileDiff} onClick={() => setReviewing(true)}>
                  Review
                </Button>
                <Show when={state() !== "expired"}>
                  <Button
                    small
                    icon={state() === "undone" ? Redo2 : Undo2}
                    onClick={() => revert(state() === "undone" ? "redo" : "undo")}
                  >
                    {state() === "undone" ? "Redo" : "Undo"}
                  </Button>
                </Show>
              </div>
            )}
          </Show>
        </div>
        <Show when={state() !== "undone"}>
          <For each={files().slice(0, shown())}>
            {(file) => <FileRow path={file.subject} folder={file.claim === "is a folder"} />}
          </For>
          <Show when={files().length > shown()}>
            <div class="file">
              <Button small variant="ghost" onClick={() => setShown(shown() + 200)}>
                Show more ({files().length - shown()} left)
              </Button>
            </div>
          </Show>
        </Show>
      </div>
      <Show when={reviewing()}>
        <Review turn={props.turn} onClose={() => setReviewing(false)} />
      </Show>
    </Show>
  );
}

function FileRow(props: { path: string; folder: boolean }): JSX.Element {
  const name = fileName(props.path);
  async function open(reveal: boolean): Promise<void> {
    const { opened } = await api<{ opened: boolean }>("POST", "/files/open", { path: props.path, reveal });
    if (!reveal && !opened) toast(`Opening ${name} could run it, so Mori showed it in its folder.`);
  }
  return (
    <div class="file">
      <Icon of={props.folder ? Folder : File} />
      <span class="grow truncate" title={props.path}>
        {name} <span class="muted">{shortPath(props.path.slice(0, -name.length - 1))}</span>
      </span>
      <Button small variant="ghost" label={`Open ${name}`} onClick={() => open(false)}>
        Open
      </Button>
      <IconButton small icon={FolderOpen} label={`Show ${name} in its folder`} onClick={() => open(true)} />
    </div>
  );
}
