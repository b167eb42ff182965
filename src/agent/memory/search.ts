import type { Host } from "../../host/host.ts";
import type { Memory, MemoryKind } from "./store.ts";
import { termsOf } from "./terms.ts";

/** No query reads more than this many rows, the newest first, so a search costs the same however much is remembered. */
const ROWS = 200;
const MOST_TERMS = 24;
const MOST_COMMON_TERMS = 4;
/** A memory from today gains this much of its score, and half as much after each month. */
const RECENCY = 0.25;
const MONTH_MS = 30 * 86_400_000;

interface Term {
  word: string;
  /** Higher for a rarer word. */
  weight: number;
  /** Whether `rows` holds every memory with the word. */
  whole: boolean;
  rows: Set<number>;
}

/** Best first, by how rare the shared words are and how recent the memory is. */
export function searchMemories({ db }: Host, query: string, kind: MemoryKind, limit: number): Memory[] {
  const newest = db.get<{ id: number | null }>("SELECT max(id) AS id FROM memories WHERE kind = ?", kind)?.id;
  if (!newest) return [];
  const sql = `SELECT rowid FROM memory_words WHERE ${kind} MATCH ? ORDER BY rowid DESC LIMIT ${ROWS}`;
  const find = (match: string): number[] => db.all<{ rowid: number }>(sql, match).map(({ rowid }) => rowid);

  const words = termsOf(query.slice(0, 2000)).slice(0, MOST_TERMS);
  const terms = words.map((bare): Term => {
    const word = `"${bare}"`;
    const rows = find(word);
    const whole = rows.length < ROWS;
    // For a common word, how densely its newest rows lie tells how common.
    const share = whole ? rows.length / newest : ROWS / (newest - (rows.at(-1) ?? 0) + 1);
    return { word, whole, rows: new Set(rows), weight: rows.length > 0 ? Math.log(1 + 1 / share) : 0 };
  });
  creditCommon(terms, find);

  const scores = new Map<number, { score: number; shared: number }>();
  for (const { rows, weight } of terms) {
    for (const row of rows) {
      const { score = 0, shared = 0 } = scores.get(row) ?? {};
      scores.set(row, { score: score + weight, shared: shared + 1 });
    }
  }
  // One word in common makes a fact worth showing, but not another task's steps.
  const needed = kind === "fact" ? 1 : Math.min(3, Math.ceil(words.length / 2));
  const best = [...scores]
    .filter(([, { shared }]) => shared >= needed)
    .sort(([a, x], [b, y]) => y.score - x.score || b - a);
  const now = Date.now();
  const rank = ({ id, at }: Memory): number =>
    (scores.get(id)?.score ?? 0) * (1 + RECENCY * 0.5 ** ((now - at) / MONTH_MS));
  return db
    .all<Memory>(
      "SELECT * FROM memories WHERE id IN (SELECT value FROM json_each(?)) AND coalesce(expires > ?, true)",
      JSON.stringify(best.slice(0, limit + 30).map(([id]) => id)),
      now,
    )
    .sort((a, b) => rank(b) - rank(a) || b.id - a.id)
    .slice(0, limit);
}

/** A common word's rows were cut short, so the older ones that matter are looked for: those with other query words. */
function creditCommon(terms: Term[], find: (match: string) => number[]): void {
  const rare = terms.filter(({ whole, rows }) => whole && rows.size > 0).map(({ word }) => word);
  const common = terms
    .filter(({ whole }) => !whole)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_COMMON_TERMS);
  for (const [i, term] of common.entries()) {
    if (rare.length > 0) for (const row of find(`${term.word} AND (${rare.join(" OR ")})`)) term.rows.add(row);
    const together = common.slice(0, i + 1);
    if (i > 0)
      for (const row of find(together.map(({ word }) => word).join(" AND ")))
        for (const { rows } of together) rows.add(row);
  }
}
