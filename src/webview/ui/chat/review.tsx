import type { JSX } from "@solidjs/web";
import { For, Show } from "solid-js";
import type { Change, TurnChanges } from "../../../actions/undo/changes.ts";
import { Badge, Callout, Dialog, resource, type Tone } from "../kit/index.ts";
import { shortPath } from "../state/sessions.ts";
import { Diff, DiffSize } from "./diff.tsx";
import { Fold } from "./fold.tsx";

const KINDS: Record<Change["kind"], [string, Tone]> = {
  created: ["Created", "good"],
  modified: ["Edited", "neutral"],
  moved: ["Moved", "neutral"],
  deleted: ["Deleted", "danger"],
};

const OPEN_AT_FIRST = 3;

export function Review(props: { turn: string; onClose(): void }): JSX.Element {
  const changes = resource<TurnChanges>(() => `/changes/${props.turn}`);
  return (
    <Dialog wide title="What this turn changed" onClose={props.onClose}>
      <Show when={changes.error()}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      <div class="entries">
        <For each={changes()?.changes}>
          {({ kind, path, target, diff }, index) => {
            const paths = [path, ...(target ? [target] : [])].map(shortPath).join(" to ");
            const summary = (
              <>
                <Badge tone={KINDS[kind][1]}>{KINDS[kind][0]}</Badge>
                <span class="tool-summary truncate">{paths}</span>
                {diff && <DiffSize diff={diff} />}
              </>
            );
            return (
              <Fold class="tool" summary={summary} open={Boolean(diff) && index() < OPEN_AT_FIRST}>
                <div class="tool-body">{diff ? <Diff diff={diff} /> : <p class="file">{paths}</p>}</div>
              </Fold>
            );
          }}
        </For>
      </div>
      <Show when={changes()?.uncovered.length}>
        <Callout>
          These also ran. Whatever else they changed is not covered by undo:{"\n"}
          <code>{changes()?.uncovered.join("\n")}</code>
        </Callout>
      </Show>
    </Dialog>
  );
}
