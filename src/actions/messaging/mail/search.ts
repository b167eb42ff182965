import type { ImapFlow, SearchObject } from "imapflow";
import { explain } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import type { Plan } from "../../action.ts";
import { type Account, accountsFor } from "./accounts.ts";
import { oneLine } from "./compose.ts";
import { fetchHeads } from "./fetch.ts";
import { examine, findFolder, search, withImap } from "./imap.ts";
import { CAUTION, showHead, wordsOf } from "./show.ts";

export interface SearchInput {
  query?: string;
  from?: string;
  to?: string;
  subject?: string;
  unread?: boolean;
  since?: string;
  before?: string;
  folder?: string;
  account?: string;
  limit: number;
  offset: number;
}

/** Enough for the headers that large services add, and the first words. */
const START_BYTES = 24_000;
const SNIPPET = 160;

export async function planSearch(input: SearchInput, host: Host): Promise<Plan> {
  const accounts = await accountsFor(host, "imap", input.account);
  return {
    summary: `Search ${input.folder ?? "the inbox"} of ${accounts.map(({ address }) => address).join(", ")}`,
    // The user chose the server, so its address is not the gate's to judge.
    effects: [],
    async run({ signal }) {
      const found = await Promise.allSettled(
        accounts.map((account) => withImap(host, account, signal, (client) => searchIn(client, account, input))),
      );
      signal.throwIfAborted();
      const lists = found.map((each, i) =>
        each.status === "fulfilled" ? each.value : `${accounts[i]?.address} was not searched. ${explain(each.reason)}`,
      );
      if (found.every(({ status }) => status === "rejected")) return { text: lists.join("\n"), failed: true };
      return { text: [CAUTION, ...lists].join("\n\n"), outside: "email" };
    },
  };
}

async function searchIn(client: ImapFlow, account: Account, input: SearchInput): Promise<string> {
  const { query = "", unread, since, before, limit, offset } = input;
  const folder = await findFolder(client, input.folder);
  const validity = await examine(client, folder);
  const filter: SearchObject = { deleted: false };
  for (const field of ["from", "to", "subject"] as const) if (input[field]) filter[field] = oneLine(input[field]);
  if (unread !== undefined) filter.seen = !unread;
  if (since) filter.since = since;
  if (before) filter.before = before;

  // The library takes one text to a search, and a server looks for it as a phrase.
  const [first, ...others] = (oneLine(query).match(/"[^"]+"|[^\s"]+/g) ?? []).map((term) => term.replaceAll('"', ""));
  let uids = await search(client, first ? { ...filter, text: first } : filter);
  for (const text of others) {
    if (uids.length === 0) break;
    const also = new Set(await search(client, { ...filter, text }));
    uids = uids.filter((uid) => also.has(uid));
  }

  const shown = uids.sort((a, b) => b - a).slice(offset, offset + limit);
  const heads = await fetchHeads(client, { account, folder, validity }, shown, START_BYTES);
  const rest = uids.length - offset - shown.length;
  return [
    `${account.address}, ${folder}: ${uids.length} found${rest > 0 ? `; ${rest} more from offset ${offset + limit}` : ""}.`,
    ...heads
      .sort((a, b) => b.uid - a.uid)
      .map((head) => `${showHead(head)}\n> ${oneLine(wordsOf(head.mail)).slice(0, SNIPPET).toWellFormed()}`),
  ].join("\n\n");
}
