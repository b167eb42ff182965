import type { JSX } from "@solidjs/web";
import { Settings } from "lucide";
import { For } from "solid-js";
import { Logo } from "../kit/index.ts";
import { view } from "../state/view.ts";
import { NavLink } from "./nav-link.tsx";
import { SCREENS } from "./screens.ts";

export function Sidebar(): JSX.Element {
  return (
    <nav class="sidebar" aria-label="Mori">
      <div class="brand">
        <Logo /> Mori
      </div>
      <For each={SCREENS}>{(screen) => <NavLink {...screen} current={view() === screen.view} />}</For>
      <NavLink view="settings" name="Settings" icon={Settings} current={view().startsWith("settings")} />
    </nav>
  );
}
