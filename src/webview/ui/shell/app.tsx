import { Dynamic, type JSX } from "@solidjs/web";
import { KeyRound, TriangleAlert } from "lucide";
import { createEffect, createMemo, Errored, Match, Show, Switch, untrack } from "solid-js";
import { signedOut } from "../api/client.ts";
import { connection } from "../api/events.ts";
import { Deck } from "../deck/deck.tsx";
import { Button, Callout, EmptyState, messageOf } from "../kit/index.ts";
import { Toasts } from "../kit/toast.tsx";
import { Questions } from "../questions/questions.tsx";
import { FirstRun } from "../settings/first-run.tsx";
import { SettingsScreen } from "../settings/settings.tsx";
import { panes, restoreDeck } from "../state/deck.ts";
import { needsModel } from "../state/providers.ts";
import { settings, storedSettings } from "../state/settings.ts";
import { drawer, searching, setDrawer, setSearching, view } from "../state/view.ts";
import { Closing } from "./closing.tsx";
import { keepManners } from "./manners.ts";
import { SCREENS } from "./screens.ts";
import { SearchDialog } from "./search.tsx";
import { Sidebar, SidebarButton } from "./sidebar.tsx";
import "./app.css";

export function App(): JSX.Element {
  keepManners();
  const arrived = createMemo(() => storedSettings() !== undefined);
  createEffect(arrived, (isHere) => void (isHere && restoreDeck(untrack(settings).deck)));
  return (
    <>
      <Switch>
        <Match when={signedOut()}>
          <main class="alone">
            <EmptyState
              icon={KeyRound}
              title="This page is not signed in"
              text="Each address opens Mori once. Run mori, or mori --headless, to get a new one."
            />
          </main>
        </Match>
        <Match when={panes().length > 0}>
          <Workspace />
        </Match>
        <Match when={storedSettings.error()}>
          {(error) => <Trouble text={error()} retry={storedSettings.refetch} />}
        </Match>
      </Switch>
      <Toasts />
    </>
  );
}

function Workspace(): JSX.Element {
  const screen = createMemo(() => {
    if (view().startsWith("settings")) return SettingsScreen;
    if (view()) return SCREENS.find((screen) => screen.view === view())?.component;
    return needsModel() && panes().every(({ session }) => !session) ? FirstRun : undefined;
  });
  return (
    <div class="app" onPointerDown={({ target, currentTarget }) => target === currentTarget && setDrawer(false)}>
      <Sidebar />
      <main inert={drawer()}>
        <Show when={connection() === "lost"}>
          <Callout tone="warn">The connection to Mori is lost. Trying again…</Callout>
        </Show>
        <Show when={connection() === "open" && storedSettings.error()}>
          {(error) => <Callout tone="danger">{error()}</Callout>}
        </Show>
        <Deck hidden={screen() !== undefined} />
        <Show when={screen()} keyed>
          {(component) => (
            <>
              <div class="top-bar">
                <SidebarButton />
              </div>
              <Errored fallback={(error, retry) => <Trouble text={messageOf(error())} retry={retry} />}>
                <Dynamic component={component} />
              </Errored>
            </>
          )}
        </Show>
      </main>
      <Show when={searching()}>
        <SearchDialog onClose={() => setSearching(false)} />
      </Show>
      <Questions />
      <Closing />
    </div>
  );
}

function Trouble(props: { text: string; retry(): unknown }): JSX.Element {
  return (
    <div class="alone">
      <EmptyState icon={TriangleAlert} title="This cannot be shown" text={props.text}>
        <Button onClick={() => props.retry()}>Try again</Button>
      </EmptyState>
    </div>
  );
}
