import type { JSX } from "@solidjs/web";
import { createMemo, createSignal, For, Show } from "solid-js";
import { Button, scrollable } from "../kit/index.ts";
import "./diff.css";

const LINES_AT_A_TIME = 300;
const KINDS: Record<string, string> = { "+": "added", "-": "removed" };

interface Line {
  sign: string;
  text: string;
  /** In the new file or, for a removed line, in the old. A gap between hunks has none. */
  number?: number;
}

function readDiff(diff: string): Line[] {
  const lines: Line[] = [];
  let [before, after] = [1, 1];
  for (const line of diff.split(/\r?\n/)) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const [sign, text] = [line.charAt(0), line.slice(1)];
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      if (lines.length > 0) lines.push({ sign: "", text: "…" });
    } else if (/^[-+ ]/.test(sign)) {
      lines.push({ sign, text, number: sign === "-" ? before : after });
      if (sign !== "+") before++;
      if (sign !== "-") after++;
    } else lines.push({ sign: "", text: line });
  }
  return lines;
}

/** A unified diff without file headers. */
export function Diff(props: { diff: string }): JSX.Element {
  const lines = createMemo(() => readDiff(props.diff));
  const [shown, setShown] = createSignal(LINES_AT_A_TIME);
  return (
    <div class="diff" ref={scrollable}>
      <For each={lines().slice(0, shown())} keyed={false}>
        {(line) => (
          <div class={KINDS[line().sign]} data-number={line().number}>
            <b>{line().sign}</b>
            <span>{line().text}</span>
          </div>
        )}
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
