import { Readable } from "node:stream";
import SMTPConnection from "nodemailer/lib/smtp-connection";
import { explain } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import type { Delivery } from "../outbox.ts";
import { type Account, connectionFailure, protection, readServer } from "./accounts.ts";

interface SmtpError extends Error {
  code?: string;
  response?: string;
  responseCode?: number;
  recipient?: string;
  rejectedErrors?: SmtpError[];
}

/** One exchange with the server, which also ends when the connection fails or the signal aborts. */
type Step = <T>(start: (done: (error?: Error | null, value?: T) => void) => void) => Promise<T | undefined>;

const CONNECT_MS = 30_000;

/** Signs in, does the work and hangs up. */
export async function withSmtp<T>(
  host: Host,
  account: Account,
  signal: AbortSignal,
  work: (connection: SMTPConnection, step: Step) => Promise<T>,
): Promise<T> {
  const server = readServer(account.smtp, "smtp");
  const { user, pass, ...place } = server;
  const { required, tls } = await protection(host, server);
  signal.throwIfAborted();
  const connection = new SMTPConnection({ ...place, requireTLS: required, tls, connectionTimeout: CONNECT_MS });
  const broken = Promise.withResolvers<never>();
  const stop = (): void => broken.reject(new Error("it was stopped"));
  signal.addEventListener("abort", stop);
  connection.on("error", broken.reject).on("end", () => broken.reject(new Error("the server hung up")));
  const step: Step = (start) =>
    new Promise((resolve, reject) => {
      // The library hangs up before it gives a step its own, better error.
      broken.promise.catch((error: unknown) => setImmediate(reject, error));
      start((error, value) => (error ? reject(error) : resolve(value)));
    });
  try {
    try {
      await step((done) => connection.connect(done));
      if (pass && connection.allowsAuth) await step((done) => connection.login({ user, pass }, done));
    } catch (error) {
      throw connectionFailure(error, server, (error as SmtpError).code === "EAUTH");
    }
    return await work(connection, step);
  } finally {
    signal.removeEventListener("abort", stop);
    if (!connection.destroyed && !signal.aborted) connection.quit();
    connection.close();
  }
}

export function submit(
  host: Host,
  from: Account,
  to: string[],
  mail: Buffer,
  signal: AbortSignal,
): Promise<Delivery[]> {
  return withSmtp(host, from, signal, async (connection, step) => {
    // Until the last byte has been taken, the server cannot have accepted anything.
    const content = Readable.from([mail], { objectMode: false });
    let rest: Omit<Delivery, "to"> = { state: "accepted", detail: "" };
    const envelope: { from: string; to: string[]; size: number; rejectedErrors?: SmtpError[] } = {
      from: from.address,
      to,
      size: mail.length,
    };
    try {
      await step((done) => connection.send(envelope, content, done));
    } catch (error) {
      const { responseCode = 0, response = explain(error) } = error as SmtpError;
      // 421 only says that the server is going down, whatever it did with the mail.
      const answered = responseCode >= 400 && responseCode !== 421;
      rest =
        content.readableEnded && !answered
          ? { state: "uncertain", detail: `The whole mail had gone out, but no answer came (${response}).` }
          : { state: "refused", detail: `The server did not take it: ${response}` };
    }
    // The library keeps its account of each recipient on the envelope, whichever way the mail ends.
    return to.map((address) => {
      const refusal = envelope.rejectedErrors?.find(({ recipient }) => recipient === address);
      return {
        to: address,
        ...(refusal ? { state: "refused", detail: `The server refused the address: ${refusal.response}` } : rest),
      };
    });
  });
}
