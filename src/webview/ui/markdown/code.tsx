import type { JSX } from "@solidjs/web";
import highlighter from "highlight.js/lib/common";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import powershell from "highlight.js/lib/languages/powershell";
import { createMemo, createSignal, For, onSettled, Show } from "solid-js";
import { CopyButton, scrollable } from "../kit/index.ts";
import { pieces } from "./blocks.ts";
import { paced } from "./pace.ts";
import "./code.css";

highlighter.registerLanguage("dockerfile", dockerfile);
highlighter.registerLanguage("powershell", powershell);

/** A line as long as this is minified, and not worth the time. */
const MOST_HIGHLIGHTED = 12_000;

export function Code(props: { text: string; language?: string }): JSX.Element {
  const language = createMemo(() => props.language?.split(/\s/)[0] ?? "");
  // Plain at first, since a grammar is compiled when it is first used.
  const [coloured, setColoured] = createSignal(false);
  onSettled(() =>
    paced(() => {
      setColoured(true);
      return false;
    }),
  );
  return (
    <div class="code">
      <div class="code-head">
        <span class="truncate">{language()}</span>
        <CopyButton text={props.text} label="Copy code" />
      </div>
      <pre ref={scrollable}>
        <For each={pieces(props.text, ["\n\n", "\n"])} keyed={false}>
          {(piece) => (
            <Show
              when={coloured() && piece().length < MOST_HIGHLIGHTED && highlighter.getLanguage(language())}
              fallback={<code>{piece()}</code>}
            >
              {/* The highlighter escapes all of the text, and adds only spans of its own. */}
              <code innerHTML={highlighter.highlight(piece(), { language: language() }).value} />
            </Show>
          )}
        </For>
      </pre>
    </div>
  );
}
