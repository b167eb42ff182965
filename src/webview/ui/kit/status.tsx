import type { JSX } from "@solidjs/web";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide";
import { Icon } from "./icon.tsx";
import "./status.css";

export type Tone = "neutral" | "good" | "warn" | "danger";

const ICONS = { neutral: Info, good: CircleCheck, warn: TriangleAlert, danger: CircleAlert };

/** `label` says in words what the colour says. */
export function StatusDot(props: { tone: Tone; label: string; pulse?: boolean }): JSX.Element {
  return (
    <span
      class={["dot", { pulse: !!props.pulse }]}
      data-tone={props.tone}
      role="img"
      aria-label={props.label}
      title={props.label}
    />
  );
}

export function Badge(props: { tone?: Tone; children: JSX.Element }): JSX.Element {
  return (
    <span class="badge" data-tone={props.tone ?? "neutral"}>
      {props.children}
    </span>
  );
}

/** A message that stays in the page, such as an error with its mend. */
export function Callout(props: { tone?: Tone; actions?: JSX.Element; children: JSX.Element }): JSX.Element {
  return (
    <div class="callout" data-tone={props.tone ?? "neutral"} role={props.tone === "danger" ? "alert" : undefined}>
      <Icon of={ICONS[props.tone ?? "neutral"]} />
      <div class="callout-text">{props.children}</div>
      {props.actions}
    </div>
  );
}
