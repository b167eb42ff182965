import { posix } from "node:path";
import { diffArrays } from "diff";
import { Failure } from "../../../../host/failure.ts";
import { occurrences, requireMatches, type Span } from "../../../files/match.ts";
import { replaced } from "../../../files/splice.ts";
import { type Draft, type Given, printable } from "../../draft.ts";
import { child } from "../../office/xml.ts";
import { escapeXml } from "../markup.ts";
import { openRevision, type Revision } from "../revision.ts";
import { AUTHOR, slideDialect, wordDialect } from "./dialects.ts";
import { type Change, rewrite } from "./rewrite.ts";
import { asTyped, type Story, storiesOf } from "./story.ts";

/** Past this many changed words, a passage is replaced whole. */
const MOST_EDITS = 500;
const WORDPROCESSING = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";

export interface TextEdit extends Given {
  old: string;
  fresh: string;
  all?: boolean;
  track?: boolean;
}

/** Replaces text in a Word or PowerPoint file, wherever the runs that hold it begin and end. */
export function replaceText({ all, track, ...given }: TextEdit): Draft {
  const revision = openRevision(given);
  const { file } = revision;
  const isWord = revision.part(file.main).root.name === "document";
  // A document in which someone has turned tracking on expects it of every edit.
  const switched =
    isWord && file.related(file.main, "settings").map((part) => child(file.xml(part), "trackRevisions"))[0];
  const tracked = track ?? Boolean(switched && !/^(0|false|off)$/.test(switched.attributes.val ?? ""));
  // What follows a last line end may be another table cell, or nothing.
  const bothEnd = given.old.endsWith("\n") && given.fresh.endsWith("\n");
  const [old = "", fresh = ""] = [given.old, given.fresh].map((text) =>
    asParagraphs(text).slice(0, bothEnd ? -1 : undefined),
  );
  const { found, total } = find(revision, old, all);

  const stamp = tracked ? stamper(revision) : undefined;
  const differences = differencesOf(old, fresh);
  if (differences.length === 0) throw new Failure("new_text is the same as old_text.");
  const change = { before: "", after: "" };
  for (const [story, spans] of found) {
    const changes = spans.flatMap((span) =>
      differences.map(({ start, end, text }) => ({ start: span.start + start, end: span.start + end, text })),
    );
    const whole = withEmptiedParagraphs(story, changes);
    rewrite(story, whole, isWord ? wordDialect(story.markup, stamp) : slideDialect(story.markup));
    if (story.isFallback) continue;
    change.before += story.text;
    change.after += replaced(story.text, whole);
  }
  const grew = !isWord && fresh.length > old.length + 30;
  return {
    bytes: revision.save(),
    about: `${total} replaced${tracked ? " with tracked changes" : ""}`,
    // The text of a slide's layout shows on the slide, but no reader gives it.
    texts: found.keys().some(({ markup }) => !/^sld(Layout|Master)$/.test(markup.root.name)) ? [fresh] : [],
    notes: grew ? ["The new text is longer, and its box was not resized."] : [],
    change,
  };
}

export function addComment({ text, comment, ...given }: Given & { text: string; comment: string }): Draft {
  const revision = openRevision(given);
  const { main } = revision.file;
  const body = revision.part(main);
  const w = body.prefix;
  const matches = storiesOf(body)
    .filter(({ isFallback }) => !isFallback)
    .flatMap((story) =>
      occurrences(asTyped(story.text), asTyped(asParagraphs(text).trim())).map((span) => ({ story, ...span })),
    );
  const [match] = matches;
  if (!match || matches.length > 1)
    throw new Failure(
      `The text occurs ${matches.length} times in the body of ${given.name}. Give words that occur once.`,
    );

  const { id, date } = stamper(revision)();
  const [existing] = revision.file.related(main, "comments");
  const contentType = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";
  const comments = existing
    ? revision.part(existing)
    : revision.add(posix.join(posix.dirname(main), "comments.xml"), `<w:comments xmlns:w="${WORDPROCESSING}"/>`, {
        relationship: "comments",
        contentType,
      });
  const c = comments.prefix;
  const lines = comment
    .split("\n")
    .map((line) => `<${c}p><${c}r><${c}t xml:space="preserve">${escapeXml(line)}</${c}t></${c}r></${c}p>`);
  comments.append(
    comments.root,
    `<${c}comment ${c}id="${id}" ${c}author="${AUTHOR}" ${c}date="${date}">${lines.join("")}</${c}comment>`,
  );
  const mark = (at: number, side: "before" | "after", xml: string): Change => ({
    start: at,
    end: at,
    text: "",
    mark: { side, xml },
  });
  const marks = [
    mark(match.start, "after", `<${w}commentRangeStart ${w}id="${id}"/>`),
    mark(
      match.end,
      "before",
      `<${w}commentRangeEnd ${w}id="${id}"/><${w}r><${w}commentReference ${w}id="${id}"/></${w}r>`,
    ),
  ];
  rewrite(match.story, marks, wordDialect(body));
  return { bytes: revision.save(), about: "1 comment added", texts: [comment] };
}

/** Markdown puts a blank line between paragraphs, where a story has one line end. */
function asParagraphs(text: string): string {
  return printable(text).replace(/\n{2,}/g, "\n");
}

/** The parts with text, in two ranks: the second is searched only when the first has no match. */
function ranksOf({ file }: Revision): [string[], string[]] {
  const linked = (parts: string[], ...types: string[]): string[] => [
    ...new Set(parts.flatMap((part) => types.flatMap((type) => file.related(part, type)))),
  ];
  const slides = linked([file.main], "slide");
  if (slides.length > 0)
    return [
      [...slides, ...linked(slides, "notesSlide")],
      [...linked(slides, "slideLayout"), ...linked([file.main], "slideMaster")],
    ];
  return [
    [file.main, ...linked([file.main], "header", "footer", "footnotes", "endnotes")],
    linked([file.main], "comments"),
  ];
}

function find(revision: Revision, old: string, all?: boolean): { found: Map<Story, Span[]>; total: number } {
  const found = new Map<Story, Span[]>();
  let total = 0;
  for (const parts of ranksOf(revision)) {
    if (total > 0) break;
    for (const story of parts.flatMap((part) => storiesOf(revision.part(part)))) {
      const spans = old ? occurrences(asTyped(story.text), asTyped(old), all) : [];
      if (spans.length > 0) found.set(story, spans);
      if (!story.isFallback) total += spans.length;
    }
  }
  if (total === 0)
    throw new Failure(
      `old_text is not in ${revision.file.name}. Give the words as they read, without Markdown marks or list numbers.`,
    );
  requireMatches(total, all, revision.file.name);
  return { found, total };
}

/** Only the words that differ are changed, so that the rest keep their format and tracked changes stay small. */
function differencesOf(old: string, fresh: string): Change[] {
  const words = (text: string): string[] => text.match(/\p{sc=Han}|\d+([.,]\d+)+|[\p{L}\p{M}\p{N}]+|./gsu) ?? [];
  const parts = diffArrays(words(old), words(fresh), { maxEditLength: MOST_EDITS });
  if (!parts) return [{ start: 0, end: old.length, text: fresh }];
  const changes: Change[] = [];
  let at = 0;
  for (const { value, added, removed } of parts) {
    const text = value.join("");
    const last = changes.at(-1);
    const end = added ? at : at + text.length;
    // A lone space between two changes is no common ground.
    const between = last && old.slice(last.end, at);
    if ((added || removed) && last && (between === "" || between === " "))
      Object.assign(last, { end, text: last.text + between + (added ? text : "") });
    else if (added || removed) changes.push({ start: at, end, text: added ? text : "" });
    at = end;
  }
  return changes;
}

/** A paragraph that loses all its text goes too, or it would stay as an empty numbered line. One that is last must stay. */
function withEmptiedParagraphs({ atoms }: Story, changes: Change[]): Change[] {
  const ends = new Map(atoms.filter(({ run }) => !run).map(({ start, paragraph }) => [start, paragraph]));
  const joins = (at: number): boolean => Boolean(ends.get(at)?.next) && !child(ends.get(at)?.element, "pPr", "sectPr");
  return changes.map((change, i) => {
    const { start, end } = change;
    const emptied = !change.text && end > start && (start === 0 || ends.has(start - 1));
    if (emptied && ends.has(end - 1)) return joins(end - 1) ? change : { ...change, end: end - 1 };
    return emptied && joins(end) && changes[i + 1]?.start !== end ? { ...change, end: end + 1 } : change;
  });
}

/** Ids for changes and comments, above all that the document has. */
function stamper(revision: Revision): () => { id: number; date: string } {
  let id = 0;
  for (const part of ranksOf(revision).flat()) {
    for (const [, each] of revision.file.text(part).matchAll(/:id="(\d{1,9})"/g)) id = Math.max(id, Number(each));
  }
  const date = new Date().toISOString().replace(/\.\d+/, "");
  return () => ({ id: ++id, date });
}
