// Every send is written down before it goes out, so that none is repeated unawares.
import { sha256 } from "../../host/digest.ts";
import { explain, Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Outcome, Plan } from "../action.ts";
import type { Effect } from "../effect.ts";
import type { Receipt } from "../evidence.ts";
import { formatSize } from "../files/bytes.ts";
import type { Scope } from "../scope.ts";
import { type Attachment, type Enclosure, enclose } from "./attachments.ts";

/** What became of a message for one recipient, with the service's reason unless it was accepted. */
export interface Delivery extends Omit<Receipt, "via"> {
  detail: string;
}

export interface Message {
  via: "email" | "discord" | "telegram";
  to: string[];
  /** The recipient in words, where `to` would not tell. */
  place?: string;
  summary: string;
  /** The lines above the text in the preview. */
  heading: string[];
  subject?: string;
  text: string;
  attachments: Attachment[];
  /** Throws only when it is certain that nothing was delivered. */
  deliver(files: Enclosure[], signal: AbortSignal): Promise<Delivery[]>;
}

export interface OutboxRow extends Delivery {
  id: number;
  via: string;
  summary: string;
  at: number;
}

const DAY_MS = 86_400_000;
const KEPT_DAYS = 90;

export function planSend(message: Message, scope: Scope): Plan {
  const { via, to, summary, heading, subject, text, attachments } = message;
  const digest = sha256(JSON.stringify([via, subject, text.trim(), attachments.map(({ name }) => name)]));
  const warnings = repeats(message, digest, scope);
  const guesses = attachments.filter(({ guessed }) => guessed && scope.job);
  const effects: Effect[] = [
    // A standing grant never covers a `consent`.
    ...warnings.map((reason): Effect => ({ kind: "consent", reason })),
    ...guesses.map(({ path }): Effect => ({ kind: "consent", reason: `${path} is a guess at the file meant` })),
    { kind: "send", via, to },
    ...attachments.map(({ path }): Effect => ({ kind: "read", path })),
  ];
  const preview = [
    ...warnings.map((warning) => `Warning: ${warning}.`),
    ...heading,
    ...attachments.map(({ path, size }) => `Attached: ${path} (${formatSize(size)})`),
    "",
    text,
  ];
  return {
    summary,
    preview: preview.join("\n").trimEnd(),
    effects,
    async run({ signal }) {
      const files = await Promise.all(attachments.map(enclose));
      const rows = open(message, digest, warnings, scope);
      const deliveries = await message
        .deliver(files, signal)
        .catch((error: unknown) => to.map((to): Delivery => ({ to, state: "refused", detail: explain(error) })));
      settle(scope.host, rows, deliveries);
      return report(message, deliveries);
    },
  };
}

/** Why sending this could give someone the message twice. */
function repeats({ via, to, place }: Message, digest: string, { host: { db }, turn, job }: Scope): string[] {
  type Earlier = Pick<OutboxRow, "state" | "at"> & { turn: string };
  return to.flatMap((recipient) => {
    // Within a turn, a model that tries again may well put it in other words.
    const earlier = db.get<Earlier>(
      `SELECT state, turn, at FROM outbox WHERE recipient = ? AND via = ? AND state != 'refused'
       AND (digest = ? OR (turn = ? AND state = 'uncertain')) ORDER BY id DESC`,
      ...[recipient, via, digest, turn],
    );
    if (!earlier) return [];
    const sent = `${place ?? recipient} on ${new Date(earlier.at).toString().slice(4, 21)}`;
    if (earlier.state === "uncertain") return [`a message to ${sent} may have arrived, so this could be a second copy`];
    // A job may rightly send the same words on each run.
    const recent = job ? earlier.turn === turn : Date.now() - earlier.at < DAY_MS;
    return recent ? [`the same message already went to ${sent}`] : [];
  });
}

function open(message: Message, digest: string, warned: string[], scope: Scope): Map<string, number> {
  const { db, secrets } = scope.host;
  const rows = db.transaction(() => {
    if (repeats(message, digest, scope).some((warning) => !warned.includes(warning)))
      throw new Failure("The same message went out while the approval was pending, so this one was not sent.");
    const insert = (to: string): number =>
      db.run(
        "INSERT INTO outbox (turn, via, recipient, digest, summary, state, detail, at) VALUES (?, ?, ?, ?, ?, 'uncertain', ?, ?)",
        ...[scope.turn, message.via, to, digest, secrets.mask(message.summary), "No answer has come.", Date.now()],
      ).id;
    const { id: young = 0 } =
      db.get<{ id: number }>("SELECT id FROM outbox WHERE at > ? ORDER BY id", Date.now() - KEPT_DAYS * DAY_MS) ?? {};
    db.run("DELETE FROM outbox WHERE id < ?", young);
    return new Map(message.to.map((to) => [to, insert(to)]));
  });
  // A commit alone survives a crash, but only a checkpoint waits for the disk, and so survives a power cut.
  db.get("PRAGMA wal_checkpoint(PASSIVE)");
  return rows;
}

function settle({ db, secrets, changes, log }: Host, rows: Map<string, number>, deliveries: Delivery[]): void {
  try {
    for (const { to, state, detail } of deliveries)
      db.run("UPDATE outbox SET state = ?, detail = ? WHERE id = ?", state, secrets.mask(detail), rows.get(to) ?? 0);
  } catch (error) {
    // The rows stay uncertain, and the caller must still hear what happened.
    log(`The outbox was not updated: ${explain(error)}`);
  }
  changes.emit("messaging");
}

function report({ via, place, attachments }: Message, deliveries: Delivery[]): Outcome {
  const files = attachments.length > 0 ? `, with ${attachments.map(({ path }) => path).join(", ")}` : "";
  const lines = [...Map.groupBy(deliveries, ({ state, detail }) => `${state} ${detail}`).values()].map((alike) => {
    const { state, detail } = alike[0] as Delivery;
    const whom = place ?? alike.map(({ to }) => to).join(", ");
    if (state === "accepted") return `Sent to ${whom}${files}.`;
    if (state === "refused") return `Not sent to ${whom}. ${detail}`;
    return `It is uncertain whether the message reached ${whom}. ${detail} Do not send it again: tell the user, who can check.`;
  });
  return {
    text: lines.join("\n"),
    failed: deliveries.some(({ state }) => state !== "accepted"),
    receipts: deliveries.map(({ to, state }) => ({ via, to: place ?? to, state })),
  };
}

/** The newest first. */
export function readOutbox({ db }: Host, limit: number): OutboxRow[] {
  return db.all(
    'SELECT id, via, recipient AS "to", summary, state, detail, at FROM outbox ORDER BY id DESC LIMIT ?',
    limit,
  );
}
