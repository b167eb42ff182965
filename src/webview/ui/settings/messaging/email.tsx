import type { JSX } from "@solidjs/web";
import { Plus } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { Account } from "../../../../actions/messaging/mail/accounts.ts";
import type { MessagingStatus } from "../../../../server/messaging-setup.ts";
import type { MailAccount } from "../../../../server/routes/messaging.ts";
import { api, Button, Card, confirm, Dialog, Field, Row, Section, Select } from "../../kit/index.ts";
import { TestedRow } from "./tested.tsx";

export function Email(props: { status: MessagingStatus }): JSX.Element {
  const [adding, setAdding] = createSignal(false);
  const add = (
    <Button small icon={Plus} onClick={() => setAdding(true)}>
      Add an account
    </Button>
  );
  return (
    <Section title="Email" description="Mail goes out from the first account, unless you name another." actions={add}>
      <Card>
        <For
          each={props.status.accounts}
          keyed={({ address, source }) => `${source} ${address}`}
          fallback={
            <Row title="No account" description={props.status.mailTrouble ?? "Add one to send, read and draft mail."} />
          }
        >
          {(account) => <Mailbox account={account()} />}
        </For>
      </Card>
      <Show when={adding()}>
        <AddAccount presets={props.status.presets} onClose={() => setAdding(false)} />
      </Show>
    </Section>
  );
}

function Mailbox(props: { account: Account }): JSX.Element {
  const facts = (): unknown[] => [
    props.account.smtp && `Sends by ${props.account.smtp}`,
    props.account.imap && `Reads from ${props.account.imap}`,
    props.account.source === "environment" && "Taken from the environment",
  ];
  async function remove(): Promise<void> {
    const { address } = props.account;
    if (
      await confirm({
        title: `Remove ${address}?`,
        text: "Mori forgets its password. The mail stays.",
        action: "Remove",
      })
    )
      await api("DELETE", `/messaging/email/${encodeURIComponent(address)}`);
  }
  return (
    <TestedRow
      title={props.account.address}
      description={facts().filter(Boolean).join(" · ")}
      test={{ via: "email", account: props.account.address }}
    >
      <Show when={props.account.source === "stored"}>
        <Button small label={`Remove ${props.account.address}`} onClick={remove}>
          Remove
        </Button>
      </Show>
    </TestedRow>
  );
}

function AddAccount(props: { presets: MessagingStatus["presets"]; onClose(): void }): JSX.Element {
  const [form, setForm] = createSignal<MailAccount>({ address: "", password: "" });
  const set = (field: keyof MailAccount) => (value: string) => setForm((now) => ({ ...now, [field]: value }));
  const domain = (): string => form().address.trim().toLowerCase().replace(/.*@/, "");
  const preset = (): string =>
    form().preset ?? Object.entries(props.presets).find(([, { domains }]) => domains.includes(domain()))?.[0] ?? "";
  const services = () => [
    ...Object.entries(props.presets).map(([value, { label }]) => ({ value, label })),
    { value: "", label: "Another service" },
  ];

  async function save(): Promise<void> {
    const { address, name, password } = form();
    await api("PUT", "/messaging/email", preset() ? { address, name, password, preset: preset() } : form());
    props.onClose();
  }
  const footer = (
    <Button type="submit" variant="primary">
      Save
    </Button>
  );
  return (
    <Dialog title="Add a mail account" onClose={props.onClose} onSubmit={save} footer={footer}>
      <Field label="Email address" type="email" required autofocus onInput={set("address")} />
      <Field label="Your name" placeholder="As recipients see it" onInput={set("name")} />
      <Select label="Service" value={preset()} options={services()} onChange={set("preset")} />
      <Field label="Password" type="password" required hint={props.presets[preset()]?.hint} onInput={set("password")} />
      <Show when={!preset()}>
        <Field
          label="Server for sending (SMTP)"
          placeholder="smtp.example.com:465"
          value={form().smtp}
          onInput={set("smtp")}
        />
        <Field
          label="Server for reading (IMAP)"
          placeholder="imap.example.com:993"
          value={form().imap}
          onInput={set("imap")}
        />
        <Field label="User name" placeholder="The address" value={form().user} onInput={set("user")} />
      </Show>
    </Dialog>
  );
}
