import { join } from "node:path";
import { icon } from "./icon.ts";
import { type Release, writeFiles } from "./targets.ts";

/** Laid out as a prefix, so that unpacking it into `~/.local` installs the command and the menu entry. */
export async function linux({ folder, documents, compile }: Release): Promise<void> {
  await compile({ outfile: join(folder, "bin/mori") });
  await writeFiles(join(folder, "share/doc/mori"), documents);
  await writeFiles(join(folder, "share"), {
    "applications/mori.desktop": Bun.file("packaging/mori.desktop"),
    "icons/hicolor/scalable/apps/mori.svg": Bun.file("src/webview/ui/mori.svg"),
    "icons/hicolor/256x256/apps/mori.png": await icon(256),
  });
}
