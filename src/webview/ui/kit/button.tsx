import type { JSX } from "@solidjs/web";
import { Check, Copy, type IconNode } from "lucide";
import { createSignal, Show } from "solid-js";
import { Icon } from "./icon.tsx";
import { attempt } from "./toast.tsx";
import "./button.css";

interface ButtonProps {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  small?: boolean;
  icon?: IconNode;
  /** Its name, where it has no text or the text is not enough. */
  label?: string;
  type?: "submit";
  class?: string;
  disabled?: boolean;
  /** While a returned promise is pending the button takes no clicks; a rejection shows as a toast. */
  onClick?(): unknown;
  children?: JSX.Element;
}

export function Button(props: ButtonProps): JSX.Element {
  const [busy, setBusy] = createSignal(false);
  async function click(): Promise<void> {
    if (busy() || !props.onClick) return;
    setBusy(true);
    await attempt(props.onClick);
    setBusy(false);
  }
  return (
    <button
      type={props.type ?? "button"}
      class={["button", props.variant ?? "secondary", props.class, { small: !!props.small }]}
      title={props.label}
      aria-label={props.label}
      aria-busy={busy() ? "true" : undefined}
      disabled={props.disabled}
      onClick={click}
    >
      <Show when={props.icon}>{(icon) => <Icon of={icon()} />}</Show>
      {props.children}
    </button>
  );
}

export function IconButton(props: Omit<ButtonProps, "children"> & { icon: IconNode; label: string }): JSX.Element {
  return <Button {...props} variant={props.variant ?? "ghost"} class={`square ${props.class ?? ""}`} />;
}

export function CopyButton(props: { text: string; label?: string }): JSX.Element {
  const [copied, setCopied] = createSignal(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(props.text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <IconButton
      small
      icon={copied() ? Check : Copy}
      label={copied() ? "Copied" : (props.label ?? "Copy")}
      onClick={copy}
    />
  );
}
