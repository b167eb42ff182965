import { spawnSync } from "node:child_process";
import { step } from "./step.ts";

/** Debian's names for the independent programs that the tests run Mori against. */
const PACKAGES = [
  "bubblewrap",
  "chromium",
  "dovecot-imapd",
  "fonts-noto-cjk",
  "imagemagick",
  "libgtk-4-1",
  "libreoffice-calc",
  "libreoffice-impress",
  "libreoffice-writer",
  "libwebkitgtk-6.0-4",
  "openssl",
  "poppler-utils",
  "xclip",
  "xdotool",
  "xterm",
  "xvfb",
];

export function installSystemPackages(): void {
  if (!Bun.which("apt-get")) {
    console.log(`This system has no apt-get. Tests are skipped where they need one of: ${PACKAGES.join(", ")}.`);
    return;
  }
  const missing = PACKAGES.filter(
    (name) => !spawnSync("dpkg-query", ["--status", name]).stdout.includes("ok installed"),
  );
  if (missing.length === 0) return;
  console.log(`Installing the system packages that the tests need: ${missing.join(", ")}.`);
  const apt = [
    ...(process.getuid?.() === 0 ? [] : ["sudo"]),
    "env",
    "DEBIAN_FRONTEND=noninteractive",
    "apt-get",
    "-qq",
  ];
  step([...apt, "update"]);
  step([...apt, "install", "--yes", "--no-install-recommends", ...missing]);
}
