import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { ImapFlow } from "imapflow";
import MailComposer from "nodemailer/lib/mail-composer";
import PostalMime from "postal-mime";
import { afterTest, until } from "../support/cleanup.ts";
import { PASSWORD } from "./smtp.ts";

/** A key and a certificate for 127.0.0.1, as files in the folder. */
export function makeCertificate(folder) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const options =
    "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  Bun.spawnSync(["openssl", "req", ...options.split(" "), "-keyout", key, "-out", cert]);
  return { key, cert };
}

function freePort() {
  const listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = listener;
  listener.stop(true);
  return port;
}

/** Debian's Dovecot on loopback. Any name signs in with the password, to a mailbox of its own. */
export async function startDovecot({ tls = false } = {}) {
  const root = mkdtempSync(join(tmpdir(), "mori-imap-"));
  afterTest(() => rmSync(root, { recursive: true, force: true }));
  mkdirSync(join(root, "mail"));
  chmodSync(root, 0o755);
  chmodSync(join(root, "mail"), 0o777);
  const [port, tlsPort] = [freePort(), tls ? freePort() : 0];
  const { key, cert } = tls ? makeCertificate(root) : {};
  // Dovecot keeps no mail as root, and without root it cannot become its own users.
  const { uid, gid, username } = userInfo();
  const group = Bun.spawnSync(["id", "-gn"]).stdout.toString().trim();
  const unprivileged = `default_login_user = ${username}\ndefault_internal_user = ${username}\ndefault_internal_group = ${group}`;
  writeFileSync(
    join(root, "dovecot.conf"),
    `${uid === 0 ? "" : unprivileged}
    base_dir = ${root}/run
    state_dir = ${root}/state
    log_path = ${root}/log
    protocols = imap
    listen = 127.0.0.1
    ${tls ? `ssl_cert = <${cert}\nssl_key = <${key}` : "ssl = no"}
    auth_failure_delay = 0
    first_valid_uid = 1
    mail_fsync = never
    mail_location = maildir:~/Maildir
    passdb {
      driver = passwd-file
      args = username_format=all ${root}/passwd
    }
    userdb {
      driver = static
      args = uid=${uid || 65534} gid=${uid ? gid : 65534} home=${root}/mail/%u
    }
    namespace inbox {
      inbox = yes
      mailbox "Entwürfe" {
        special_use = \\Drafts
        auto = create
      }
      mailbox "Sent Items" {
        special_use = \\Sent
        auto = create
      }
    }
    service anvil {
      chroot =
      unix_listener anvil-auth-penalty {
        mode = 0
      }
    }
    service imap-login {
      chroot =
      inet_listener imap {
        port = ${port}
      }
      inet_listener imaps {
        port = ${tlsPort}
      }
    }
    `,
  );
  writeFileSync(join(root, "passwd"), `all:{PLAIN}${PASSWORD}\n`);
  const child = Bun.spawn(["/usr/sbin/dovecot", "-F", "-c", join(root, "dovecot.conf")], { stderr: "pipe" });
  afterTest(() => {
    child.kill();
    return child.exited;
  });
  await until(async () => {
    if (child.exitCode !== null) throw new Error(`Dovecot ended: ${await child.stderr.text()}`);
    return new Promise((resolve) => {
      const socket = connect(port, "127.0.0.1").on("error", () => resolve(false));
      socket.once("data", () => resolve(socket.destroy()));
    });
  });

  async function mailbox(user = "me@example.com") {
    const client = new ImapFlow({
      host: "127.0.0.1",
      port,
      secure: false,
      doSTARTTLS: false,
      auth: { user, pass: PASSWORD },
      logger: false,
      disableAutoIdle: true,
    });
    client.on("error", () => {});
    await client.connect();
    afterTest(() => client.close());
    const login = `${encodeURIComponent(user)}:${encodeURIComponent(PASSWORD)}`;
    let clock = Date.UTC(2026, 0, 1, 12);
    return {
      client,
      url: `imap://${login}@127.0.0.1:${port}`,
      tlsUrl: `imaps://${login}@127.0.0.1:${tlsPort}`,
      /** Files a mail, given raw or as nodemailer's fields, a day after the one before. */
      async put(mail, folder = "INBOX", flags = []) {
        const raw = Buffer.isBuffer(mail)
          ? mail
          : await new MailComposer({ from: "Accounts <accounts@example.com>", to: user, ...mail }).compile().build();
        clock += 86_400_000;
        await client.append(folder, raw, flags, new Date(clock));
      },
      async mails(folder = "INBOX") {
        const { exists } = await client.mailboxOpen(folder, { readOnly: true });
        const all = exists ? await client.fetchAll("1:*", { source: true, flags: true }) : [];
        await client.mailboxClose();
        return Promise.all(
          all.map(async ({ source, flags }) => ({ ...(await PostalMime.parse(source)), flags: [...flags] })),
        );
      },
    };
  }
  return { port, cert, mailbox };
}
