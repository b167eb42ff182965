import type { JSX } from "@solidjs/web";
import { createSignal, Show } from "solid-js";
import type { WebStatus } from "../../../server/routes/browser.ts";
import {
  api,
  Button,
  Card,
  CopyButton,
  confirm,
  Field,
  Row,
  resource,
  Screen,
  Section,
  Select,
  StatusDot,
} from "../kit/index.ts";
import { saveSettings, settings } from "../state/settings.ts";
import "./web.css";

const ENGINES = [
  { value: "duckduckgo", label: "DuckDuckGo" },
  { value: "brave", label: "Brave" },
  { value: "tavily", label: "Tavily" },
  { value: "searxng", label: "SearXNG" },
] as const;

const STATES = {
  unpaired: { tone: "neutral", title: "Not set up", text: "Mori uses a browser profile of its own." },
  waiting: {
    tone: "warn",
    title: "Paired, but not connected",
    text: "Until Chrome is open, Mori uses its own profile.",
  },
  connected: {
    tone: "good",
    title: "Connected",
    text: "Mori works in your Chrome, in a green tab group named Mori.",
  },
} as const;

export function Web(): JSX.Element {
  const status = resource<WebStatus>("/web", "settings");
  return (
    <Screen title="Web and browser" description="How Mori searches, and which browser it works in.">
      <Show when={status()}>
        {(web) => (
          <>
            <Search web={web()} />
            <Browser web={web()} />
            <Extension state={web().extension.state} />
          </>
        )}
      </Show>
    </Screen>
  );
}

function Search(props: { web: WebStatus }): JSX.Element {
  const keyed = (): "brave" | "tavily" | undefined =>
    (["brave", "tavily"] as const).find((each) => each === props.web.engine);
  return (
    <Section title="Search">
      <Card>
        <Select
          label="Search engine"
          hint="DuckDuckGo needs no key, but may block frequent searches."
          value={props.web.engine}
          options={ENGINES}
          onChange={(searchEngine) => saveSettings({ searchEngine })}
        />
        <Show when={keyed()} keyed>
          {(engine) => <Key engine={engine} source={props.web.keys[engine]} />}
        </Show>
        <Show when={props.web.engine === "searxng"}>
          <Field
            label="SearXNG address"
            hint="Its JSON format must be turned on."
            type="url"
            placeholder="http://localhost:8080"
            value={settings().searxngUrl}
            onChange={(url) => saveSettings({ searxngUrl: url.trim() || null })}
          />
        </Show>
      </Card>
    </Section>
  );
}

function Key(props: { engine: string; source: WebStatus["keys"]["brave"] }): JSX.Element {
  const save = (key: string): Promise<unknown> => api("PUT", `/web/keys/${props.engine}`, { key });
  return (
    <Show when={props.source} fallback={<Field label="API key" type="password" onChange={save} />}>
      <Row title="API key" description={props.source === "stored" ? "Saved." : "Taken from the environment."}>
        <Show when={props.source === "stored"}>
          <Button small onClick={() => save("")}>
            Remove
          </Button>
        </Show>
      </Row>
    </Show>
  );
}

function Browser(props: { web: WebStatus }): JSX.Element {
  const missing = (): string =>
    settings().browserPath
      ? "There is nothing at the path below."
      : "Install Chrome, Edge or Chromium, or give its path below.";
  return (
    <Section title="Mori's own browser" description="It keeps its own logins, apart from yours.">
      <Card>
        <Row
          lead={
            <StatusDot tone={props.web.browser ? "good" : "danger"} label={props.web.browser ? "Ready" : "Missing"} />
          }
          title={props.web.browser ?? "No browser found"}
          description={
            !props.web.browser
              ? missing()
              : props.web.headless
                ? "There is no display, so it runs without a window."
                : "It opens in a window that you can watch."
          }
        />
        <Field
          label="Browser path"
          placeholder="Found by itself"
          value={settings().browserPath}
          onChange={(path) => saveSettings({ browserPath: path.trim().replace(/^"(.*)"$/, "$1") || null })}
        />
      </Card>
    </Section>
  );
}

function Extension(props: { state: WebStatus["extension"]["state"] }): JSX.Element {
  const [pairing, setPairing] = createSignal<{ code: string; folder: string }>();
  const state = (): (typeof STATES)[keyof typeof STATES] => STATES[props.state];

  async function pair(): Promise<void> {
    setPairing(await api<{ code: string; folder: string }>("POST", "/web/extension"));
  }
  async function unpair(): Promise<void> {
    if (
      !(await confirm({ title: "Unpair the extension?", text: "Mori goes back to its own browser.", action: "Unpair" }))
    )
      return;
    setPairing(undefined);
    await api("DELETE", "/web/extension");
  }

  return (
    <Section title="Chrome extension" description="Lets Mori work in your own Chrome, with your logins.">
      <Card>
        <Row
          lead={<StatusDot tone={state().tone} label={state().title} />}
          title={state().title}
          description={state().text}
        >
          <Show when={props.state !== "connected"}>
            <Button small onClick={pair}>
              {pairing() ? "New code" : "Get a pairing code"}
            </Button>
          </Show>
          <Show when={props.state !== "unpaired"}>
            <Button small onClick={unpair}>
              Unpair
            </Button>
          </Show>
        </Row>
        <Show when={props.state !== "connected" && pairing()}>
          {(given) => (
            <ol class="pairing-steps">
              <li>
                In Chrome, open this page and turn on Developer mode.
                <Copyable text="chrome://extensions" label="Copy the address" />
              </li>
              <li>
                Choose Load unpacked, and give it this folder.
                <Copyable text={given().folder} label="Copy the folder" />
              </li>
              <li>
                Click Mori among Chrome's extensions, and paste this code. It works once, for ten minutes.
                <Copyable text={given().code} label="Copy the code" />
              </li>
            </ol>
          )}
        </Show>
      </Card>
    </Section>
  );
}

function Copyable(props: { text: string; label: string }): JSX.Element {
  return (
    <div class="copyable">
      <code>{props.text}</code>
      <CopyButton text={props.text} label={props.label} />
    </div>
  );
}
