import { Failure, NotFound } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Scope } from "../scope.ts";

export const LANES = ["inbox", "ready", "doing", "review", "done"] as const;
export type Lane = (typeof LANES)[number];

/** Another agent that files cards in a loop must not be able to fill the disk. */
const MOST_IN_INBOX = 1000;

export interface Card {
  id: number;
  title: string;
  description: string;
  lane: Lane;
  /** Who filed it. */
  source: Scope["caller"];
  /** The conversation of its latest run. */
  session: string | null;
  running: 0 | 1;
  /** How the latest run ended. */
  status: "done" | "failed" | "refused" | "stopped" | null;
  verdict: string | null;
  created: number;
  updated: number;
}

export interface CardPatch extends Partial<Omit<Card, "id" | "source" | "created" | "updated">> {
  /** The card to put it above; null for the end of its lane. */
  before?: number | null;
}

const CARDS =
  "SELECT id, title, description, lane, source, session, running, status, verdict, created, updated FROM cards";

/** In the order in which each lane shows them. */
export function listCards({ db }: Host): Card[] {
  return db.all(`${CARDS} ORDER BY position`);
}

export function runningCards({ db }: Host): Card[] {
  return db.all(`${CARDS} WHERE lane = 'doing' AND running`);
}

export function getCard({ db }: Host, id: number): Card {
  const card = db.get<Card>(`${CARDS} WHERE id = ?`, id);
  if (!card) throw new NotFound(`There is no card ${id}.`);
  return card;
}

export function addCard(
  host: Host,
  card: Pick<Card, "title" | "source"> & Pick<CardPatch, "description" | "lane">,
): Card {
  const { db, secrets } = host;
  const { title, source, description = "", lane = "inbox" } = card;
  const waiting = db.get<{ cards: number }>("SELECT count(*) AS cards FROM cards WHERE lane = 'inbox'")?.cards ?? 0;
  if (lane === "inbox" && waiting >= MOST_IN_INBOX)
    throw new Failure(`The Inbox holds ${MOST_IN_INBOX} cards, which is its limit. Triage or delete some first.`);
  const now = Date.now();
  const { id } = db.run(
    "INSERT INTO cards (title, description, lane, position, source, created, updated) VALUES (?, ?, ?, ?, ?, ?, ?)",
    ...[secrets.mask(title), secrets.mask(description), lane, endOf(host, lane), source, now, now],
  );
  host.changes.emit("board");
  return getCard(host, id);
}

export function updateCard(host: Host, id: number, { before, ...patch }: CardPatch): Card {
  const { db, secrets } = host;
  db.transaction(() => {
    const was = getCard(host, id);
    const given = Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined));
    const { title, description, lane, session, running, status, verdict } = { ...was, ...given };
    if (was.running && running && lane !== was.lane)
      throw new Failure(`Card ${id} is running. Stop it before you move it.`);
    db.run(
      "UPDATE cards SET title = ?, description = ?, lane = ?, session = ?, running = ?, status = ?, verdict = ?, updated = ? WHERE id = ?",
      ...[secrets.mask(title), secrets.mask(description), lane, session, running, status, verdict, Date.now(), id],
    );
    if (lane !== was.lane || before !== undefined)
      db.run(
        "UPDATE cards SET position = ? WHERE id = ?",
        before ? gapAbove(host, before, lane) : endOf(host, lane),
        id,
      );
  });
  host.changes.emit("board");
  return getCard(host, id);
}

export function removeCard(host: Host, id: number): void {
  if (getCard(host, id).running) throw new Failure(`Card ${id} is running. Stop it before you delete it.`);
  host.db.run("DELETE FROM cards WHERE id = ?", id);
  host.changes.emit("board");
}

function endOf({ db }: Host, lane: Lane): number {
  return (db.get<{ last: number }>("SELECT max(position) AS last FROM cards WHERE lane = ?", lane)?.last ?? 0) + 1;
}

function gapAbove({ db }: Host, id: number, lane: Lane): number {
  const below = db.get<{ position: number }>("SELECT position FROM cards WHERE id = ? AND lane = ?", id, lane);
  if (!below) throw new Failure(`There is no card ${id} in the ${lane} lane to put it above.`);
  db.run("UPDATE cards SET position = position + 1 WHERE lane = ? AND position >= ?", lane, below.position);
  return below.position;
}
