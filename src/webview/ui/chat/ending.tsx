import type { JSX } from "@solidjs/web";
import { Check, CircleDashed, RotateCcw, ShieldAlert, ShieldCheck, X } from "lucide";
import { For, Show } from "solid-js";
import type { Finding } from "../../../actions/verify.ts";
import { Button, Callout, CopyButton, duration, Icon, IconButton, scrollable } from "../kit/index.ts";
import { STAGES } from "../state/choices.ts";
import { modelName } from "../state/providers.ts";
import { shortPath } from "../state/sessions.ts";
import { show } from "../state/view.ts";
import type { EntryOf } from "./conversation.ts";
import { Files } from "./files.tsx";
import { Fold } from "./fold.tsx";
import type { TurnOutline } from "./outline.ts";
import "./ending.css";

const MARKS = { confirmed: Check, failed: X, unchecked: CircleDashed };
const MOST_FINDINGS = 500;

const ROUTES: Record<EntryOf<"route">["route"], string> = {
  chat: "Chat",
  tools: "Tools",
  task: "Task",
  browser: "Browser",
  computer: "Computer",
};

export function describeRoute({ route, model, stage }: EntryOf<"route">): string {
  return `${modelName(model)} · ${STAGES[stage].name} · ${ROUTES[route]}`;
}

interface EndingProps {
  entry: EntryOf<"end">;
  turn: TurnOutline;
  /** Given for the last turn alone. */
  retry?(): Promise<void>;
}

/** What closes a turn: why it ended early, the proof, its files, and what can be done about it. */
export function Ending(props: EndingProps): JSX.Element {
  const facts = (): (string | false | undefined)[] => [
    props.entry.status === "stopped" && "Stopped",
    props.turn.route && describeRoute(props.turn.route),
    props.turn.opening && duration(props.entry.at - props.turn.opening.at),
  ];
  return (
    <div class="ending">
      <Show when={props.entry.error}>
        {(error) => (
          <Callout
            tone="danger"
            actions={
              <div class="cluster">
                <Show when={/\bkey\b|Settings/.test(error())}>
                  <Button small onClick={() => show(/\blimit\b/.test(error()) ? "settings/limits" : "settings/models")}>
                    Open Settings
                  </Button>
                </Show>
                <Show when={props.retry}>
                  <Button small icon={RotateCcw} onClick={() => props.retry?.()}>
                    Try again
                  </Button>
                </Show>
              </div>
            }
          >
            {error()}
          </Callout>
        )}
      </Show>
      <For each={props.entry.corrections}>{(text) => <Callout tone="warn">{withoutSign(text)}</Callout>}</For>
      <Files findings={props.entry.findings} turn={props.entry.turn}>
        <Show when={props.entry.verdict}>
          {(verdict) => <Verdict line={verdict()} findings={props.entry.findings} />}
        </Show>
      </Files>
      <div class="ending-foot">
        <Show when={props.turn.reply}>{(reply) => <CopyButton text={reply()} label="Copy reply" />}</Show>
        <Show when={props.retry && !props.entry.error}>
          <IconButton small icon={RotateCcw} label="Retry" onClick={() => props.retry?.()} />
        </Show>
        <span class="truncate">{facts().filter(Boolean).join(" · ")}</span>
      </div>
    </div>
  );
}

/** An icon stands in for the sign, which many systems draw as a box. */
function withoutSign(line: string): string {
  return line.replace(/^(✓|⚠\uFE0F?)\s*/, "");
}

function Verdict(props: { line: string; findings: Finding[] }): JSX.Element {
  const failed = (): Finding[] => props.findings.filter(({ state }) => state === "failed");
  const listed = (): Finding[] => [...failed(), ...props.findings.filter(({ state }) => state !== "failed")];
  const summary = (
    <>
      <Icon of={failed().length > 0 ? ShieldAlert : ShieldCheck} />
      <span>{withoutSign(props.line)}</span>
    </>
  );
  return (
    <Fold class={failed().length > 0 ? "verdict doubtful" : "verdict"} summary={summary}>
      <ul aria-label="What was checked" ref={scrollable}>
        <For each={listed().slice(0, MOST_FINDINGS)}>
          {({ subject, claim, state }) => (
            <li data-state={state}>
              <Icon of={MARKS[state]} />
              <span>
                {shortPath(subject)} <span class="muted">{state === "confirmed" ? claim : `${claim}: ${state}`}</span>
              </span>
            </li>
          )}
        </For>
        <Show when={props.findings.length > MOST_FINDINGS}>
          <li>and {props.findings.length - MOST_FINDINGS} more</li>
        </Show>
      </ul>
    </Fold>
  );
}
