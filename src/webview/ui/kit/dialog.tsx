import { type JSX, render } from "@solidjs/web";
import { X } from "lucide";
import { createSignal, createUniqueId, onSettled, Show } from "solid-js";
import { messageOf } from "../api/client.ts";
import { Button, IconButton } from "./button.tsx";
import { Callout } from "./status.tsx";
import "./dialog.css";

const FOCUSABLE = ":is(a[href], button, input, select, textarea, summary, [tabindex]):not(:disabled)";

interface DialogProps {
  title: string;
  wide?: boolean;
  class?: string;
  /** What closing does, where "Close" would not say it. */
  closeLabel?: string;
  onClose(): void;
  /** On Enter, or a `type="submit"` button. A rejection shows in the dialog, which keeps what was typed. */
  onSubmit?(): unknown;
  footer?: JSX.Element;
  children?: JSX.Element;
}

/** A modal that is open for as long as it is rendered: put it in a `<Show>`. */
export function Dialog(props: DialogProps): JSX.Element {
  const id = createUniqueId();
  const [error, setError] = createSignal<string>();
  let dialog!: HTMLDialogElement;
  let submitting = false;

  onSettled(() => {
    const before = document.activeElement as HTMLElement | null;
    dialog.showModal();
    // Never a button, which a key that was meant for something else would press.
    (dialog.querySelector<HTMLElement>("[autofocus]") ?? dialog).focus();
    return () => {
      dialog.close();
      before?.focus();
    };
  });

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (submitting) return;
    submitting = true;
    setError(undefined);
    try {
      await props.onSubmit?.();
    } catch (thrown) {
      setError(messageOf(thrown));
    }
    submitting = false;
  }

  /** In the native window, a Tab past either end would leave the page, and the keys with it. */
  function wrapFocus(event: KeyboardEvent): void {
    // WebKitGTK gives Shift+Tab no `key`.
    if (event.code !== "Tab") return;
    const stops = [...dialog.querySelectorAll<HTMLElement>(FOCUSABLE)].filter(
      (each) => each.tabIndex >= 0 && each.getClientRects().length > 0,
    );
    const [first, last] = [stops[0], stops.at(-1)];
    if (!(event.shiftKey ? event.target === first || event.target === dialog : event.target === last)) return;
    event.preventDefault();
    (event.shiftKey ? last : first)?.focus();
  }

  return (
    <dialog
      ref={dialog}
      class={["dialog", props.class, { wide: !!props.wide }]}
      aria-labelledby={id}
      onCancel={() => props.onClose()}
      onKeyDown={wrapFocus}
    >
      <form onSubmit={submit} onInput={() => setError(undefined)}>
        <div class="dialog-head">
          <h2 id={id}>{props.title}</h2>
          <IconButton small icon={X} label={props.closeLabel ?? "Close"} onClick={() => props.onClose()} />
        </div>
        <div class="dialog-body stack">
          {props.children}
          <Show when={error()}>
            <Callout tone="danger">{error()}</Callout>
          </Show>
        </div>
        <div class="dialog-foot cluster">{props.footer}</div>
      </form>
    </dialog>
  );
}

/** Asks before something that cannot be taken back. `action` is the word on the button, such as "Delete". */
export function confirm(asked: { title: string; text: string; action: string }): Promise<boolean> {
  const holder = document.body.appendChild(document.createElement("div"));
  return new Promise((resolve) => {
    const answer = (yes: boolean): void => {
      dispose();
      holder.remove();
      resolve(yes);
    };
    const dispose = render(
      () => (
        <Dialog
          title={asked.title}
          onClose={() => answer(false)}
          footer={
            <>
              <Button onClick={() => answer(false)}>Cancel</Button>
              <Button variant="danger" onClick={() => answer(true)}>
                {asked.action}
              </Button>
            </>
          }
        >
          <p>{asked.text}</p>
        </Dialog>
      ),
      holder,
    );
  });
}
