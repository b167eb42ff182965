import type { JSX } from "@solidjs/web";
import { createSignal, For, Show } from "solid-js";
import { nativeWindow } from "../api/native.ts";
import { Button, Dialog } from "../kit/index.ts";
import { sessions, titleOf } from "../state/sessions.ts";

/** The launcher brings the window back with this, when it was closed on running work. */
const wasClosed = location.search === "?closing";

export function Closing(): JSX.Element {
  const [asking, setAsking] = createSignal(wasClosed && nativeWindow !== undefined);
  function stay(): void {
    nativeWindow?.("stay");
    history.replaceState(null, "", `/${location.hash}`);
    setAsking(false);
  }
  const footer = (
    <>
      <Button onClick={() => nativeWindow?.("quit")}>Stop and quit</Button>
      <Button onClick={() => nativeWindow?.("finish")}>Finish, then quit</Button>
      <Button variant="primary" onClick={stay}>
        Keep Mori open
      </Button>
    </>
  );
  return (
    <Show when={asking()}>
      <Dialog title="Mori is still working" closeLabel="Keep Mori open" onClose={stay} footer={footer}>
        <p>It can finish with the window closed, and tell you when it is done.</p>
        <div>
          <For each={sessions()?.filter(({ activity }) => activity !== "idle")}>
            {(session) => <p class="muted truncate">{titleOf(session)}</p>}
          </For>
        </div>
      </Dialog>
    </Show>
  );
}
