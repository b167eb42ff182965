import type { JSX } from "@solidjs/web";
import { Show } from "solid-js";
import { api } from "../api/client.ts";
import { nativeWindow } from "../api/native.ts";
import { attempt } from "./toast.tsx";

/** Opens a web or mail address outside Mori. Any other kind of address stays plain text. */
export function Link(props: { href: string; children: JSX.Element }): JSX.Element {
  function open(event: MouseEvent): void {
    // A browser opens its own tab, which is also right when the engine is on another machine.
    if (!nativeWindow || event.button > 1) return;
    event.preventDefault();
    void attempt(() => api("POST", "/open", { url: props.href }));
  }
  return (
    <Show when={/^(https?:\/\/|mailto:)/i.test(props.href)} fallback={props.children}>
      <a
        href={props.href}
        title={props.href}
        target="_blank"
        rel="noreferrer"
        draggable="false"
        onClick={open}
        onAuxClick={open}
        // The webview's own menu would load the link in Mori's place.
        onContextMenu={(event) => nativeWindow && event.preventDefault()}
      >
        {props.children}
      </a>
    </Show>
  );
}
