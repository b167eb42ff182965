import { readFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json" with { type: "json" };
import { icon } from "./icon.ts";
import { type Release, writeFiles } from "./targets.ts";

/** The entries of an icon file that hold a PNG, and the side of each. */
const ICONS = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 };

export async function macos({ folder, documents, compile }: Release): Promise<void> {
  const contents = join(folder, "Mori.app/Contents");
  await compile({ outfile: join(contents, "MacOS/mori") });
  const icons = await Promise.all(Object.entries(ICONS).map(async ([type, side]) => chunk(type, await icon(side))));
  await writeFiles(join(contents, "Resources"), { ...documents, "mori.icns": chunk("icns", Buffer.concat(icons)) });
  await writeFiles(contents, {
    "Info.plist": readFileSync("packaging/Info.plist", "utf8").replaceAll("{version}", version),
  });
}

function chunk(type: string, body: Uint8Array): Buffer {
  const head = Buffer.alloc(8, type);
  head.writeUInt32BE(head.length + body.length, 4);
  return Buffer.concat([head, body]);
}
