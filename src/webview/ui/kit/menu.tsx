import type { JSX } from "@solidjs/web";
import { Check, type IconNode } from "lucide";
import { createEffect, createSignal, createUniqueId, Show } from "solid-js";
import { Icon } from "./icon.tsx";
import { attempt } from "./toast.tsx";
import "./menu.css";

interface MenuProps {
  /** The name of the button that opens it. */
  label: string;
  icon?: IconNode;
  /** What the button shows beside its icon. */
  text?: JSX.Element;
  class?: string;
  /** It holds more than `MenuItem`s, such as a search field. */
  panel?: boolean;
  /** Rendered only while it is open. */
  children: JSX.Element;
}

const GAP = 6;

export function Menu(props: MenuProps): JSX.Element {
  const id = createUniqueId();
  const [open, setOpen] = createSignal(false);
  let button!: HTMLButtonElement;
  let menu!: HTMLDivElement;
  const stops = (): HTMLElement[] => [...menu.querySelectorAll<HTMLElement>("input, button:enabled")];

  // It opens toward the side with more room, and grows that way as its content arrives.
  createEffect(open, (isOpen) => {
    if (!isOpen) return;
    const { top, bottom, left, right } = button.getBoundingClientRect();
    const above = top > innerHeight - bottom;
    const start = left + menu.offsetWidth + GAP > innerWidth ? right - menu.offsetWidth : left;
    Object.assign(menu.style, {
      top: above ? "auto" : `${bottom + GAP}px`,
      bottom: above ? `${innerHeight - top + GAP}px` : "auto",
      left: `${Math.max(GAP, start)}px`,
      maxHeight: `${Math.min(440, (above ? top : innerHeight - bottom) - 2 * GAP)}px`,
    });
    (menu.querySelector<HTMLElement>("input, [aria-checked=true]") ?? stops()[0])?.focus();
  });

  function move(event: KeyboardEvent): void {
    if (event.key === "Tab" && !props.panel) menu.hidePopover();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const all = stops();
    all.at((all.indexOf(document.activeElement as HTMLElement) + step) % all.length)?.focus();
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class={["button ghost small", props.class, { square: !("text" in props) }]}
        popovertarget={id}
        title={props.label}
        aria-label={props.label}
        aria-haspopup={props.panel ? "dialog" : "menu"}
        aria-expanded={open() ? "true" : "false"}
      >
        <Show when={props.icon}>{(icon) => <Icon of={icon()} />}</Show>
        {props.text}
      </button>
      {/* biome-ignore lint/a11y: both of its roles take a name and keys */}
      <div
        ref={menu}
        id={id}
        class={["menu", { open: open() }]}
        popover="auto"
        role={props.panel ? "dialog" : "menu"}
        aria-label={props.label}
        onToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={move}
      >
        <Show when={open()}>{props.children}</Show>
      </div>
    </>
  );
}

interface MenuItemProps {
  icon?: IconNode;
  hint?: string;
  /** Makes it one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  onSelect(): unknown;
  children: JSX.Element;
}

export function MenuItem(props: MenuItemProps): JSX.Element {
  function select(event: MouseEvent & { currentTarget: HTMLElement }): void {
    event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
    void attempt(props.onSelect);
  }
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: it is checked only as a menuitemradio
    <button
      type="button"
      class={["menu-item", { danger: !!props.danger }]}
      role={props.checked === undefined ? "menuitem" : "menuitemradio"}
      aria-checked={props.checked === undefined ? undefined : props.checked ? "true" : "false"}
      disabled={props.disabled}
      onClick={select}
    >
      <Show when={props.icon}>{(icon) => <Icon of={icon()} />}</Show>
      <span class="grow">
        {props.children}
        <small>{props.hint}</small>
      </span>
      <Show when={props.checked}>
        <Icon of={Check} class="menu-check" />
      </Show>
    </button>
  );
}
