import * as z from "zod";
import { decodeText } from "../../host/text.ts";
import { defineAction } from "../action.ts";
import { kindOf } from "../documents/read/kind.ts";
import { displayPath, existingPath } from "../paths.ts";
import { readBytes } from "./bytes.ts";
import { page } from "./page.ts";

export { PICTURE } from "../documents/read/kind.ts";

/** Past this, working out a text's encoding could hold up the engine. */
const LARGE = 2 * 2 ** 20;

export const readFile = defineAction({
  name: "read_file",
  keywords: "ocr scanned image photo view extract text pdf word docx",
  description:
    "Read text, a picture, or as Markdown a PDF, Office, CSV, HTML or ZIP file. offset and limit count lines; " +
    'pages "2-5"; range "Sheet!A1:F9"; changes shows tracked changes; raw gives HTML or CSV source.',
  input: z.strictObject({
    path: z.string().min(1),
    offset: z.int().min(0).optional(),
    limit: z.int().min(1).optional(),
    pages: z.preprocess((pages) => (typeof pages === "number" ? String(pages) : pages), z.string()).optional(),
    range: z.string().optional(),
    changes: z.boolean().optional(),
    raw: z.boolean().optional(),
  }),
  plan({ path: given, ...options }, scope) {
    const path = existingPath(given, scope);
    return {
      summary: `Read ${displayPath(path, scope)}`,
      effects: [{ kind: "read", path }],
      async run({ signal }) {
        const bytes = await readBytes(path);
        const kind = kindOf(bytes, path);
        const plain =
          kind === "text" && bytes.length < LARGE && !options.pages && !options.range && (await decodeText(bytes));
        if (plain)
          return { text: page(plain.text, scope.room, options.offset, options.limit) || "[The file is empty.]" };
        const { present } = await import("../documents/read/present.ts");
        return present({ ...options, kind, bytes, name: path }, scope, signal);
      },
    };
  },
});
