import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Host } from "../../host/host.ts";

const PROGRAMS = [
  "google-chrome-stable",
  "google-chrome",
  "microsoft-edge-stable",
  "microsoft-edge",
  "chromium",
  "chromium-browser",
];
const MAC_APPS = ["Google Chrome", "Microsoft Edge", "Chromium"];
const WINDOWS_PATHS = [
  "Google/Chrome/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
  "Chromium/Application/chrome.exe",
];

/** The Chrome, Edge or Chromium that Mori drives, if there is one. */
export function findBrowser({ settings, env, userHome }: Host): string | undefined {
  const { browserPath } = settings.get();
  if (browserPath) return [browserPath.replace(/^~(?=[\\/])/, () => userHome)].find(existsSync);
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])));
  const places =
    process.platform === "darwin"
      ? within(
          ["/Applications", join(userHome, "Applications")],
          MAC_APPS.map((app) => `${app}.app/Contents/MacOS/${app}`),
        )
      : process.platform === "win32"
        ? within([env.LOCALAPPDATA, env.ProgramFiles, env["ProgramFiles(x86)"]], WINDOWS_PATHS)
        : within(env.PATH?.split(delimiter) ?? [], PROGRAMS);
  return places.find(existsSync);
}

export function hasDisplay({ env }: Host): boolean {
  return process.platform !== "linux" || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
