// The engine's side of making a document: finding the files that go into it, and passing them through the gate.
import { dirname, join } from "node:path";
import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { decodeText } from "../../../host/text.ts";
import type { Plan } from "../../action.ts";
import { readBytes } from "../../files/bytes.ts";
import { displayPath, existingPath, exists, resolvePath } from "../../paths.ts";
import type { Scope } from "../../scope.ts";
import { delivery, given, targetPath } from "../deliver.ts";
import { printable, some } from "../draft.ts";
import { runJob } from "../worker/run.ts";
import type { PicturePaths } from "./pictures.ts";
import { type DeckInput, MOST_MARKDOWN, type ProseInput, type SlideInput } from "./specs.ts";

export function planProse(
  job: "createDocx" | "createPdf",
  { markdown, source, path: name, ...page }: ProseInput,
  scope: Scope,
): Plan {
  const path = targetPath(name, job === "createPdf" ? ".pdf" : ".docx", scope);
  if (!markdown?.trim() === !source) throw new Failure("Give either markdown, or source: the path of a Markdown file.");
  const file = source && existingPath(source, scope);
  return delivery(path, scope, {
    reads: file ? [file] : [],
    preview: markdown,
    async make({ signal, permit }) {
      const text = file ? await readMarkdown(file) : (markdown ?? "");
      const sources = text.includes("![") ? await runJob(scope.host, "picturesIn", text, signal) : [];
      const pictures = findPictures(sources, file ? [dirname(file)] : [scope.cwd, dirname(path)], scope);
      const effects = Array.from(pictures.values(), (path) => ({ kind: "read", path }) as const);
      if (effects.length > 0)
        await permit({ summary: `Put ${some(sources)} into ${displayPath(path, scope)}`, effects });
      return runJob(
        scope.host,
        job,
        { ...page, markdown: text, pictures, fontFolders: fontFolders(scope.host) },
        signal,
      );
    },
  });
}

export function planSlides({ path: name, slides, template }: DeckInput, scope: Scope): Plan {
  const model = template && existingPath(template, scope);
  const path = targetPath(name, ".pptx", scope);
  const pictures = findPictures(
    slides.flatMap(({ image }) => image ?? []),
    [scope.cwd, dirname(path)],
    scope,
  );
  return delivery(path, scope, {
    reads: [...pictures.values(), ...(model ? [model] : [])],
    preview: slides.map(({ title }) => title).join("\n"),
    async make({ signal }) {
      const input = { slides, pictures, template: model ? await given(model) : undefined };
      const draft = await runJob(scope.host, "createPptx", input, signal);
      return { ...draft, notes: [...(draft.notes ?? []), ...unreadSources(slides, scope)] };
    },
  });
}

/** A model can cite a page that it never opened. */
function unreadSources(slides: SlideInput[], { evidence, named, caller }: Scope): string[] {
  const page = (url: string): string => url.replace(/^https?:\/\/(www\.)?|\/?(#.*)?$/g, "");
  const fetched = new Set(evidence.effects.flatMap((effect) => (effect.kind === "fetch" ? page(effect.url) : [])));
  const cited = slides.flatMap(({ sources = [] }) =>
    sources.flatMap((source) => source.match(/https?:\/\/(\([^\s)]*\)|[^\s()\]])+/g) ?? []),
  );
  const unread = [...new Set(cited)].filter((url) => !fetched.has(page(url)) && !named(url));
  if (unread.length === 0 || caller !== "model") return [];
  return [`Cited but not fetched in this turn: ${some(unread)}. Read each one that you have not, or take it out.`];
}

async function readMarkdown(path: string): Promise<string> {
  const text = (await decodeText(await readBytes(path)))?.text;
  if (text === undefined) throw new Failure(`${path} is not a text file. Give its content as markdown.`);
  if (!text.trim()) throw new Failure(`${path} is empty.`);
  if (text.length > MOST_MARKDOWN)
    throw new Failure(`${path} is over the limit of ${MOST_MARKDOWN} characters. Split it.`);
  return printable(text);
}

function findPictures(sources: string[], folders: string[], { host }: Scope): PicturePaths {
  return new Map(
    sources.map((source) => {
      if (/^(?!file:)([a-z][a-z\d+.-]+:|[\\/]{2})/i.test(source)) {
        throw new Failure(
          `The picture ${source.slice(0, 100)} is not a file here. Download it first, and give its path.`,
        );
      }
      const spellings = [
        source,
        source.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString()),
      ];
      const found = folders.flatMap((cwd) => spellings.map((each) => resolvePath(each, { cwd, host }))).find(exists);
      return [source, found ?? existingPath(source, { cwd: folders[0] ?? "", host })];
    }),
  );
}

export function fontFolders({ userHome, env }: Host): string[] {
  if (process.platform === "win32")
    return [join(env.WINDIR ?? "C:\\Windows", "Fonts"), join(userHome, "AppData/Local/Microsoft/Windows/Fonts")];
  if (process.platform === "darwin")
    return ["/System/Library/Fonts", "/Library/Fonts", join(userHome, "Library/Fonts")];
  return ["/usr/share/fonts", "/usr/local/share/fonts", join(userHome, ".local/share/fonts"), join(userHome, ".fonts")];
}
