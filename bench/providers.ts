// What a step costs in each wire format, as a turn grows tenfold. The model answers at once, so the time is Mori's.
import { cleanUp } from "../test/support/cleanup.ts";
import { FORMATS, userWith } from "../test/support/provider.ts";

async function turn(format: string, steps: number): Promise<{ cpu: number; kilobytes: number }> {
  const reads = Array.from({ length: steps }, (_, i) => ({
    calls: [{ name: "read_file", input: { path: `${i}.txt` } }],
  }));
  const user = userWith([...reads, "Read."], {
    format,
    settings: { learning: false, contextWindows: { "custom/scripted": 1e6 } },
  });
  for (let i = 0; i < steps; i++) user.write(`${i}.txt`, `A line of note ${i}, with “quotes”.\n`.repeat(100));
  const { child, done } = user.start(["run", "trance: Read the files in this folder."]);
  const { code, stderr } = await done;
  if (code !== 0) throw new Error(stderr);
  const { cpuTime } = child.resourceUsage();
  const kilobytes = Buffer.byteLength(user.provider.requests.at(-1).raw) / 1024;
  await cleanUp();
  return { cpu: Number(cpuTime.total) / 1000, kilobytes };
}

const table: Record<string, object> = {};
for (const format of FORMATS) {
  const [none, short, long] = [await turn(format, 0), await turn(format, 10), await turn(format, 100)];
  table[format] = {
    "CPU ms, one reply": Math.round(none.cpu),
    "a step of 10": +((short.cpu - none.cpu) / 10).toFixed(1),
    "a step of 100": +((long.cpu - none.cpu) / 100).toFixed(1),
    "last request KB": Math.round(long.kilobytes),
  };
}
console.table(table);
