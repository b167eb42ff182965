// What a server returns, as text and pictures that any model can take.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Image, Outcome } from "../actions/action.ts";
import { explain } from "../host/failure.ts";
import { fitImage } from "../host/runtime/images.ts";
import { decodeText } from "../host/text.ts";

const MOST_IMAGES = 10;

const optional = z.string().optional().catch(undefined);
export const Contents = z.looseObject({ uri: optional, mimeType: optional, text: optional, blob: optional });
/** Looser than the SDK's schema, under which one unknown block loses the whole result. */
export const Block = Contents.extend({ type: optional, data: optional, name: optional, resource: Contents.optional() });
export type Block = z.infer<typeof Block>;

export const ToolResult = z.looseObject({
  content: z.array(Block).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

export async function toolOutcome(result: z.infer<typeof ToolResult>): Promise<Outcome> {
  const { content, structuredContent: structured, isError } = result;
  const { text, images } = await readBlocks(content ?? []);
  const extra = structured == null || repeats(structured, content ?? []) ? "" : JSON.stringify(structured);
  const whole = [text, extra].filter(Boolean).join("\n") || "[The tool returned nothing.]";
  return isError ? { text: `error: ${whole}`, images, failed: true } : { text: whole, images };
}

export async function readBlocks(blocks: Block[]): Promise<Pick<Outcome, "text" | "images">> {
  const images: Image[] = [];

  async function binary(base64: string, mime = "binary data"): Promise<string> {
    const bytes = Buffer.from(base64, "base64");
    if (!mime.startsWith("image/") || mime.includes("svg")) {
      const decoded = /^(audio|video)\/|pdf/.test(mime) ? undefined : await decodeText(bytes);
      return decoded?.text ?? `[${bytes.length} bytes of ${mime}, which cannot be shown.]`;
    }
    if (images.length === MOST_IMAGES) return `[A picture was left out: a result shows at most ${MOST_IMAGES}.]`;
    try {
      return `[Picture ${images.push(await fitImage(bytes))}]`;
    } catch (error) {
      return `[A picture was left out. ${explain(error)}]`;
    }
  }

  async function read(block: Block): Promise<string> {
    const { type, text, data, mimeType, resource } = block;
    if (type === "text") return text ?? "";
    if (type === "image") return binary(data ?? "", mimeType?.startsWith("image/") ? mimeType : "image/png");
    if (type === "audio") return binary(data ?? "", mimeType ?? "audio/wav");
    if (type === "resource_link") return `[Resource ${block.uri}: ${block.name}. Read it with read_mcp_resource.]`;
    if (!resource) return JSON.stringify(block);
    return `[Resource ${resource.uri}]\n${resource.text ?? (await binary(resource.blob ?? "", resource.mimeType))}`;
  }

  const texts: string[] = [];
  for (const block of blocks) texts.push(await read(block));
  return { text: texts.join("\n").toWellFormed(), images: images.length > 0 ? images : undefined };
}

/** Most servers give the same thing twice, and some wrap the structured copy in one key, such as `result`. */
function repeats(structured: unknown, blocks: Block[]): boolean {
  const texts = blocks.flatMap(({ text }) => text ?? []);
  const parsed = texts.map((text): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  });
  const values = typeof structured === "object" ? Object.values(structured as object) : [];
  const forms = values.length === 1 && blocks.length > 0 ? [structured, values[0]] : [structured];
  const copies = [...texts, ...parsed, texts, parsed, blocks];
  return forms.some((form) => copies.some((copy) => isDeepStrictEqual(form, copy)));
}
