// Sending and reading mail through the command line, against servers on loopback: MORI_BIN=dist/mori bun bench/messaging.ts
import { randomBytes } from "node:crypto";
import { startDovecot } from "../test/messaging/dovecot.ts";
import { startSmtp } from "../test/messaging/smtp.ts";
import { cleanUp } from "../test/support/cleanup.ts";
import { newUser } from "../test/support/user.ts";

type Calls = [action: string, input: object][];

const dovecot = await startDovecot();
const smtp = await startSmtp({
  onData: (stream: NodeJS.ReadableStream, _: unknown, done: () => void) => stream.on("end", done).resume(),
});
const rows = [];
for (const scale of [1, 10]) {
  const box = await dovecot.mailbox(`me${scale}@example.com`);
  const user = newUser({ env: { SMTP_URL: smtp.url, IMAP_URL: box.url } });
  for (let i = 0; i < 200 * scale; i++) {
    const inReplyTo = i % 5 ? `<${i - 1}@x>` : undefined;
    await box.put({
      messageId: `<${i}@x>`,
      inReplyTo,
      subject: `Matter ${i}`,
      text: `Order ${i % 7} is late. `.repeat(100),
    });
  }
  user.write("../Documents/scan.bin", randomBytes(scale * 2 ** 21));
  for (let i = 0; i < 1000 * scale; i++) user.write(`../Documents/${i % 50}/note ${i}.txt`, "x");

  async function time(calls: Calls): Promise<{ wall: number; cpu: number; stdout: string }> {
    const stdin = calls.map(([action, input]) => `${JSON.stringify({ action, input })}\n`).join("");
    const began = performance.now();
    const { child, done } = user.start(["do", "--yes", "-"], { stdin });
    const { code, stdout } = await done;
    if (code !== 0) throw new Error(stdout);
    return { wall: performance.now() - began, cpu: Number(child.resourceUsage().cpuTime.total) / 1000, stdout };
  }
  const [, id] = /id: (\S+)/.exec((await time([["search_email", {}]])).stdout) ?? [];
  const mail = (subject: string, ...attachments: string[]): Calls[0] => [
    "send_email",
    { to: "accounts@example.com", subject, body: "Hi", attachments },
  ];
  const jobs: Record<string, Calls> = {
    "start alone": [],
    [`send ${scale} mails`]: Array.from({ length: scale }, (_, i) => mail(`Mail ${i}`)),
    [`send ${2 * scale} MB`]: [mail("Large", "../Documents/scan.bin")],
    [`attach by loose words, of ${1000 * scale} files`]: [mail("Loose", "note 77")],
    [`search ${200 * scale} mails`]: [["search_email", { query: "late" }]],
    [`read a thread, of ${200 * scale} mails`]: [["read_email", { id }]],
    [`draft ${scale} replies`]: Array.from({ length: scale }, () => ["draft_email", { reply_to_id: id, body: "Yes" }]),
  };
  for (const [job, calls] of Object.entries(jobs)) {
    const { wall, cpu } = await time(calls);
    rows.push({ job, "wall ms": Math.round(wall), "CPU ms": Math.round(cpu) });
  }
}
console.table(rows);
await cleanUp();
