import { Dynamic, type JSX } from "@solidjs/web";
import { Cpu, Gauge, Globe, Plug, ScrollText, Send, ShieldCheck, SlidersHorizontal } from "lucide";
import { createEffect, createMemo, For } from "solid-js";
import { NavLink } from "../shell/nav-link.tsx";
import { view } from "../state/view.ts";
import { Activity } from "./activity.tsx";
import { Connections } from "./connections.tsx";
import { General } from "./general.tsx";
import { Limits } from "./limits.tsx";
import { Messaging } from "./messaging.tsx";
import { Models } from "./models.tsx";
import { Permissions } from "./permissions.tsx";
import { Web } from "./web.tsx";
import "./settings.css";

const SECTIONS = [
  { view: "settings/general", name: "General", icon: SlidersHorizontal, component: General },
  { view: "settings/models", name: "Models", icon: Cpu, component: Models },
  { view: "settings/permissions", name: "Permissions", icon: ShieldCheck, component: Permissions },
  { view: "settings/limits", name: "Limits", icon: Gauge, component: Limits },
  { view: "settings/connections", name: "Connections", icon: Plug, component: Connections },
  { view: "settings/messaging", name: "Messaging", icon: Send, component: Messaging },
  { view: "settings/web", name: "Web and browser", icon: Globe, component: Web },
  { view: "settings/activity", name: "Activity", icon: ScrollText, component: Activity },
] as const;

export function SettingsScreen(): JSX.Element {
  const current = createMemo(() => SECTIONS.find((section) => section.view === view()) ?? SECTIONS[0]);
  // In a narrow window the sections are a row that scrolls.
  createEffect(
    current,
    ({ view }) =>
      void document
        .querySelector(`.settings-nav [href="#/${view}"]`)
        ?.scrollIntoView({ block: "nearest", inline: "center" }),
  );
  return (
    <div class="settings">
      <nav class="settings-nav" aria-label="Settings">
        <For each={SECTIONS}>{(section) => <NavLink {...section} current={section === current()} />}</For>
      </nav>
      <Dynamic component={current().component} />
    </div>
  );
}
