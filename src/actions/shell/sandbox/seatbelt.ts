import type { Layout } from "./layout.ts";

/** These start or script other programs, or hold the clipboard. The security server stays open, since TLS needs it. */
const SERVICES = [
  "com.apple.coreservices.launchservicesd",
  "com.apple.coreservices.appleevents",

  "com.apple.pasteboard.1",
];

const text = (value: string): string => `"${value.replace(/["\\]/g, "\\$&")}"`;

/**
 * The profile for `sandbox-exec -p`, in which the last rule that matches wins.
 * Unlike a mount, a rule also holds for a path that does not exist yet, so `guarded` lists those too.
 */
export function seatbeltProfile({ access, pinned }: Pick<Layout, "access" | "pinned">, guarded: string[]): string {
  const rules = [...access].flatMap(([path, given]) => {
    const place = `(subpath ${text(path)})`;
    if (given === "write") return [`(allow file-write* ${place})`];
    if (given === "read") return [`(allow file-read-data ${place})`, `(deny file-write* ${place})`];
    return [`(deny file-read-data file-write* ${place})`, `(deny network-outbound (remote unix-socket ${place}))`];
  });
  const anchors = [...pinned, ...[...access].flatMap(([path, given]) => (given === "write" ? path : []))];
  return [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    '(allow file-write* (regex #"^/dev/(null|zero|stdout|stderr|dtracehelper|ptmx|fd/[0-9]+)$"))',
    '(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/[CT]/"))',
    ...rules,
    ...guarded.map((path) => `(deny file-write* (subpath ${text(path)}))`),
    ...anchors.map((path) => `(deny file-write-unlink (literal ${text(path)}))`),
    "(deny appleevent-send lsopen job-creation user-preference-write)",
    `(deny mach-lookup ${SERVICES.map((name) => `(global-name ${text(name)})`).join(" ")})`,
    "(deny process-info* signal)",
    "(allow process-info* signal (target same-sandbox))",
    '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
  ].join("\n");
}
