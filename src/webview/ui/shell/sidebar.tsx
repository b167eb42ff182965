import type { JSX } from "@solidjs/web";
import { Hand, PanelLeft, Search, Settings, SquarePen } from "lucide";
import { createEffect, createSignal, For, Show } from "solid-js";
import { Icon, IconButton, Logo } from "../kit/index.ts";
import { showQuestion } from "../questions/questions.tsx";
import { openConversation } from "../state/deck.ts";
import { questions } from "../state/sessions.ts";
import { drawer, setDrawer, setSearching, view } from "../state/view.ts";
import { Conversations } from "./conversations.tsx";
import { NavLink } from "./nav-link.tsx";
import { SCREENS } from "./screens.ts";
import "./sidebar.css";

const COMMAND = /Mac/.test(navigator.platform) ? "⌘" : "Ctrl ";

const [folded, setFolded] = createSignal(false);

export function toggleSidebar(): void {
  if (matchMedia("(width <= 760px)").matches) setDrawer(!drawer());
  else setFolded(!folded());
}

/** Shown only while the sidebar is out of sight. */
export function SidebarButton(): JSX.Element {
  return <IconButton small class="sidebar-button" icon={PanelLeft} label="Show the sidebar" onClick={toggleSidebar} />;
}

export function Sidebar(): JSX.Element {
  let first!: HTMLButtonElement;
  createEffect(drawer, (open) => void (open && first.focus()));
  return (
    <nav class={["sidebar", { folded: folded(), drawer: drawer() }]} aria-label="Mori">
      <div class="brand">
        <Logo />
        <span class="grow">Mori</span>
        <IconButton small icon={PanelLeft} label="Hide the sidebar" onClick={toggleSidebar} />
      </div>
      <button ref={first} type="button" class="nav-item" onClick={() => openConversation()}>
        <Icon of={SquarePen} />
        New conversation
      </button>
      <button type="button" class="nav-item" onClick={() => setSearching(true)}>
        <Icon of={Search} />
        <span class="grow">Search</span>
        <kbd>{COMMAND}K</kbd>
      </button>
      <For each={SCREENS}>{(screen) => <NavLink {...screen} current={view() === screen.view} />}</For>
      <Conversations />
      <Show when={questions()?.length}>
        {(count) => (
          <button type="button" class="nav-item needed" onClick={() => showQuestion(questions()?.[0])}>
            <Icon of={Hand} />
            {count() === 1 ? "1 question waits" : `${count()} questions wait`}
          </button>
        )}
      </Show>
      <NavLink view="settings" name="Settings" icon={Settings} current={view().startsWith("settings")} />
    </nav>
  );
}
