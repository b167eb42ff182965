import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Data, NtExecutable, NtExecutableResource, Resource } from "resedit";
import { version } from "../../package.json" with { type: "json" };
import { icon } from "./icon.ts";
import { type Release, writeFiles } from "./targets.ts";

const SIDES = [16, 24, 32, 48, 64, 256];
const ENGLISH = { lang: 1033, codepage: 1200 };

/** A Windows program either always has a console or never has one, so there are two. */
export async function windows({ folder, runtime, documents, compile }: Release): Promise<void> {
  await brand(runtime);
  await compile({ outfile: join(folder, "Mori.exe"), windows: { hideConsole: true } });
  await compile({ outfile: join(folder, "bin/mori.exe") });
  await writeFiles(folder, documents);
}

/** Gives the runtime Mori's icon and name. Bun's own options for that work only on Windows. */
async function brand(runtime: string): Promise<void> {
  const program = NtExecutable.from(readFileSync(runtime), { ignoreCert: true });
  const resources = NtExecutableResource.from(program);
  const { entries } = resources;
  const icons = await Promise.all(SIDES.map(async (side) => Data.RawIconItem.from(await icon(side), side, side, 32)));
  for (const { id, lang } of Resource.IconGroupEntry.fromEntries(entries))
    Resource.IconGroupEntry.replaceIconsForResource(entries, id, lang, icons);

  const about = Resource.VersionInfo.create({ lang: ENGLISH.lang, fixedInfo: {}, strings: [] });
  about.setStringValues(ENGLISH, { ProductName: "Mori", FileDescription: "Mori" });
  about.setFileVersion(version, ENGLISH.lang);
  about.setProductVersion(version, ENGLISH.lang);
  about.outputToResourceEntries(entries);
  resources.outputResource(program);
  writeFileSync(runtime, Buffer.from(program.generate()));
}
