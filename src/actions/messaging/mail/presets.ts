export interface Preset {
  label: string;
  smtp: string;
  /** Absent where the service lets no program read mail with a password. */
  imap?: string;
  /** Of the addresses that are known to be with this service. */
  domains: string[];
  hint: string;
}

export const PRESETS: Record<string, Preset> = {
  gmail: {
    label: "Gmail",
    smtp: "smtps://smtp.gmail.com:465",
    imap: "imaps://imap.gmail.com:993",
    domains: ["gmail.com", "googlemail.com"],
    hint: "Turn on 2-Step Verification in your Google account, and make an app password there.",
  },
  icloud: {
    label: "iCloud",
    smtp: "smtp://smtp.mail.me.com:587",
    imap: "imaps://imap.mail.me.com:993",
    domains: ["icloud.com", "me.com", "mac.com"],
    hint: "Make an app-specific password in your Apple account.",
  },
  fastmail: {
    label: "Fastmail",
    smtp: "smtps://smtp.fastmail.com:465",
    imap: "imaps://imap.fastmail.com:993",
    domains: ["fastmail.com", "fastmail.fm"],
    hint: "Make an app password in Fastmail's settings.",
  },
  yahoo: {
    label: "Yahoo",
    smtp: "smtps://smtp.mail.yahoo.com:465",
    imap: "imaps://imap.mail.yahoo.com:993",
    domains: ["yahoo.com", "ymail.com"],
    hint: "Make an app password in your Yahoo account's security settings.",
  },
  microsoft365: {
    label: "Microsoft 365",
    smtp: "smtp://smtp.office365.com:587",
    domains: [],
    hint: "For sending only, and only where your administrator allows SMTP with a password. Outlook.com takes none.",
  },
};
