import type { JSX } from "@solidjs/web";
import { ChevronRight, Ellipsis, LogIn, LogOut, RefreshCw, Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { ConnectionView } from "../../../../server/routes/connections.ts";
import { api, Button, Callout, confirm, Icon, Link, Menu, MenuItem, StatusDot, Switch } from "../../kit/index.ts";

const STATUSES = {
  connecting: { tone: "warn", label: "Connecting", pulse: true },
  ready: { tone: "good", label: "Ready" },
  error: { tone: "danger", label: "Error" },
  disabled: { tone: "neutral", label: "Disabled" },
} as const;

export function Server(props: { server: ConnectionView }): JSX.Element {
  const [open, setOpen] = createSignal(false);
  const [page, setPage] = createSignal<string>();
  const path = (): string => `/connections/${encodeURIComponent(props.server.name)}`;
  const mustSignIn = (): boolean => props.server.signIn === "needed";

  async function remove(): Promise<void> {
    const text = "Its config, its sign-in and the permissions that you gave its tools are deleted.";
    if (await confirm({ title: `Remove ${props.server.name}?`, text, action: "Remove" })) await api("DELETE", path());
  }
  const signIn = async (): Promise<unknown> => setPage((await api<{ url: string }>("POST", `${path()}/sign-in`)).url);

  return (
    <article class="server" aria-label={props.server.name}>
      <div class="server-head">
        <button
          type="button"
          class="server-name"
          aria-expanded={open() ? "true" : "false"}
          onClick={() => setOpen(!open())}
        >
          <StatusDot {...STATUSES[props.server.status]} />
          <strong class="truncate">{props.server.name}</strong>
          <span class="muted truncate">{summary(props.server)}</span>
          <Icon of={ChevronRight} />
        </button>
        <Show when={mustSignIn()}>
          <Button small icon={LogIn} onClick={signIn}>
            Sign in
          </Button>
        </Show>
        <Switch
          bare
          label={`Use ${props.server.name}`}
          checked={props.server.status !== "disabled"}
          onChange={(on) => api("PATCH", path(), { disabled: !on })}
        />
        <Menu label={`More for ${props.server.name}`} icon={Ellipsis}>
          <MenuItem icon={RefreshCw} onSelect={() => api("PATCH", path(), {})}>
            Reconnect
          </MenuItem>
          <Show when={props.server.signIn === "done"}>
            <MenuItem icon={LogOut} onSelect={() => api("DELETE", `${path()}/sign-in`)}>
              Sign out
            </MenuItem>
          </Show>
          <MenuItem danger icon={Trash2} onSelect={remove}>
            Remove
          </MenuItem>
        </Menu>
      </div>
      <Show when={mustSignIn() && page()}>
        {(href) => (
          <Callout>
            Finish signing in in your browser. If it did not open, <Link href={href()}>go to the sign-in page</Link>.
          </Callout>
        )}
      </Show>
      <Show when={props.server.error}>{(error) => <Callout tone="danger">{error()}</Callout>}</Show>
      <Show when={open()}>
        <Show when={props.server.target}>{(target) => <pre class="config-text">{target()}</pre>}</Show>
        <Names title="Tools" names={props.server.tools} />
        <Names title="Slash commands" names={props.server.prompts} />
        <Show when={props.server.notes.length > 0}>
          <Callout tone="warn">{props.server.notes.join("\n")}</Callout>
        </Show>
      </Show>
      <Show when={!open() && props.server.tools.length > 0}>
        <p class="muted truncate server-tools">{props.server.tools.slice(0, 20).join(", ")}</p>
      </Show>
      <Show when={(open() || props.server.error) && props.server.output}>
        {(output) => (
          <div class="server-part">
            <h3 class="muted">Its last output</h3>
            <pre class="config-text">{output()}</pre>
          </div>
        )}
      </Show>
    </article>
  );
}

function summary({ status, tools, notes, signIn }: ConnectionView): string {
  if (status !== "ready") return signIn === "needed" ? "Needs a sign-in" : STATUSES[status].label;
  const counted = (count: number, noun: string): string =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  return [counted(tools.length, "tool"), ...(notes.length > 0 ? [counted(notes.length, "note")] : [])].join(", ");
}

function Names(props: { title: string; names: string[] }): JSX.Element {
  return (
    <Show when={props.names.length > 0}>
      <div class="server-part">
        <h3 class="muted">{props.title}</h3>
        <ul class="names">
          <For each={props.names}>{(name) => <li>{name}</li>}</For>
        </ul>
      </div>
    </Show>
  );
}
