import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { fitImage } from "../../host/runtime/images.ts";
import { decodeText } from "../../host/text.ts";
import { defineAction } from "../action.ts";
import { displayPath, existingPath } from "../paths.ts";
import { formatSize, readBytes } from "./bytes.ts";
import { page } from "./page.ts";

export const PICTURE = /\.(png|jpe?g|gif|webp|bmp|tiff?|heic|avif)$/i;

export const readFile = defineAction({
  name: "read_file",
  description: "Read a text file or a picture. offset and limit count lines.",
  input: z.strictObject({
    path: z.string().min(1),
    offset: z.int().min(0).optional(),
    limit: z.int().min(1).optional(),
  }),
  plan({ offset, limit, ...input }, scope) {
    const path = existingPath(input.path, scope);
    return {
      summary: `Read ${displayPath(path, scope)}`,
      effects: [{ kind: "read", path }],
      async run() {
        const bytes = await readBytes(path);
        if (PICTURE.test(path)) return { text: `Picture ${path}`, images: [await fitImage(bytes)] };
        const decoded = await decodeText(bytes);
        if (!decoded) throw new Failure(`${path} is a binary file of ${formatSize(bytes.length)}, not text.`);
        return { text: page(decoded.text, scope.room, offset, limit) || "[The file is empty.]" };
      },
    };
  },
});
