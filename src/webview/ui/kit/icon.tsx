import type { JSX } from "@solidjs/web";
import { createElement, type IconNode, LoaderCircle } from "lucide";
import "./icon.css";

export function Icon(props: { of: IconNode; class?: string }): JSX.Element {
  return <>{createElement(props.of, { class: `icon ${props.class ?? ""}`, "aria-hidden": "true" })}</>;
}

export function Spinner(): JSX.Element {
  return <Icon of={LoaderCircle} class="spinner" />;
}

/** Three trees, as in 森, the character for a forest. */
export function Logo(): JSX.Element {
  return <span class="logo" />;
}
