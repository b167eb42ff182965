import type { JSX } from "@solidjs/web";
import { ListChecks } from "lucide";
import { createMemo } from "solid-js";
import { Icon } from "../kit/index.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Fold } from "./fold.tsx";

/** A checklist in Markdown. `pinned`, it is folded to the step that comes next. */
export function Plan(props: { text: string; pinned?: boolean }): JSX.Element {
  const steps = createMemo(() => [...props.text.matchAll(/^\s*[-*] \[(.)\] (.*)$/gm)]);
  const left = createMemo(() => steps().filter(([, mark]) => mark?.toLowerCase() !== "x"));
  const summary = (
    <>
      <Icon of={ListChecks} />
      <span class="tool-summary truncate">{(props.pinned && left()[0]?.[2]?.replaceAll("**", "")) || "Plan"}</span>
      <span class="tool-time">
        {steps().length - left().length} of {steps().length}
      </span>
    </>
  );
  return (
    <Fold class="tool plan" summary={summary} open={!props.pinned}>
      <Markdown text={props.text} />
    </Fold>
  );
}
