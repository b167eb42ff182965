import { Dynamic, type JSX } from "@solidjs/web";
import { createEffect, createMemo, Show } from "solid-js";
import { Toasts } from "../kit/toast.tsx";
import { SettingsScreen } from "../settings/settings.tsx";
import { storedSettings } from "../state/settings.ts";
import { view } from "../state/view.ts";
import { SCREENS } from "./screens.ts";
import { Sidebar } from "./sidebar.tsx";
import "./app.css";

export function App(): JSX.Element {
  const screen = createMemo(() => SCREENS.find((screen) => screen.view === view())?.component ?? SettingsScreen);
  createEffect(
    () => storedSettings()?.theme,
    (theme) => document.documentElement.setAttribute("data-theme", theme ?? "system"),
  );
  return (
    <Show when={storedSettings()}>
      <div class="app">
        <Sidebar />
        <main>
          <Dynamic component={screen()} />
        </main>
      </div>
      <Toasts />
    </Show>
  );
}
