import type { JSX } from "@solidjs/web";
import { createMemo, createSignal, For, Show } from "solid-js";
import { Button, scrollable } from "../kit/index.ts";
import "./diff.css";

const LINES_AT_A_TIME = 300;
const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" };

/** A unified diff without file headers. */
export function Diff(props: { diff: string }): JSX.Element {
  const lines = createMemo(() => props.diff.split(/\r?\n/));
  const [shown, setShown] = createSignal(LINES_AT_A_TIME);
  return (
    <div class="diff" ref={scrollable}>
      <For each={lines().slice(0, shown())} keyed={false}>
        {(line) => <div class={KINDS[line().charAt(0)]}>{line()}</div>}
      </For>
      <Show when={lines().length > shown()}>
        <Button small variant="ghost" onClick={() => setShown(shown() * 3)}>
          Show more of the {lines().length} lines
        </Button>
      </Show>
    </div>
  );
}

export function DiffSize(props: { diff: string }): JSX.Element {
  return (
    <span class="diff-size">
      <ins>+{props.diff.match(/^\+/gm)?.length ?? 0}</ins> <del>−{props.diff.match(/^-/gm)?.length ?? 0}</del>
    </span>
  );
}
