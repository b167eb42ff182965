import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { afterTest } from "../support/cleanup.ts";

export const PASSWORD = "s3cret p@ss/word";

/**
 * A real SMTP server on loopback. Each of `mails` is the parsed mail, with its `raw` text and envelope `recipients`.
 * It refuses addresses that start with "nobody". Set `after` to "drop", "hang" or "reject" for what follows a mail's end.
 */
export async function startSmtp(options = {}) {
  const smtp = { mails: [], logins: [], after: undefined };
  const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth({ username, password }, { secure }, done) {
      smtp.logins.push({ username, secure });
      done(password === PASSWORD ? null : refusal(535, "Wrong password"), { user: username });
    },
    onRcptTo: ({ address }, _, done) => done(address.startsWith("nobody") ? refusal(550, "No such user") : null),
    async onData(stream, { id, envelope }, done) {
      const raw = Buffer.concat(await stream.toArray());
      if (smtp.after === "reject") return done(refusal(554, "Looks like spam"));
      const recipients = envelope.rcptTo.map(({ address }) => address);
      smtp.mails.push({ ...(await PostalMime.parse(raw)), raw: raw.toString(), recipients });
      if (smtp.after === "drop") [...server.connections].find((each) => each.id === id)._socket.destroy();
      else if (smtp.after !== "hang") done();
    },
    ...options,
  });
  server.on("error", () => {});
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  afterTest(() => new Promise((resolve) => server.close(resolve)));
  const { port } = server.server.address();
  const url = `${options.secure ? "smtps" : "smtp"}://me%40example.com:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  return Object.assign(smtp, { port, url });
}
