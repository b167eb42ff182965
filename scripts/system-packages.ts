import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { step } from "./step.ts";

/** Debian's names for the independent programs that the tests run Mori against. */
const PACKAGES = [
  "bubblewrap",
  "chromium",
  "dovecot-imapd",
  "fonts-dejavu-core",
  "fonts-noto-cjk",
  "git",
  "imagemagick",
  "libglib2.0-bin",
  "libreoffice-calc",
  "libreoffice-impress",
  "libreoffice-writer",
  "libvulkan1",
  "libwebkitgtk-6.0-4",
  "openbox",
  "openssl",
  "poppler-utils",
  "procps",
  "x11-utils",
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
  const missing = PACKAGES.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  console.log(`Installing the system packages that the tests need: ${missing.join(", ")}.`);
  const root = process.getuid?.() === 0 ? [] : ["sudo"];
  const apt = [...root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  step([...apt, "update"]);

  // Debian starts a server as it installs it, and at each boot. The tests start a Dovecot of their own.
  const quiet = !isInstalled("dovecot-core");
  if (quiet && existsSync("/run/systemd/system")) step([...root, "systemctl", "mask", "--runtime", "dovecot.service"]);
  step([...apt, "install", "--yes", "--no-install-recommends", ...missing]);
  if (quiet) spawnSync("env", [...root, "/usr/sbin/update-rc.d", "dovecot", "disable"], { stdio: "inherit" });
}

function isInstalled(name: string): boolean {
  return spawnSync("dpkg-query", ["--status", name]).stdout.includes("ok installed");
}
