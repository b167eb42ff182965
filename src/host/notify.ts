import { explain } from "./failure.ts";
import type { Host } from "./host.ts";
import { launch } from "./opener.ts";

const MOST_CHARACTERS = 240;

const APPLE_SCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

const POWERSHELL = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$tray = New-Object Windows.Forms.NotifyIcon
$tray.Icon = [Drawing.SystemIcons]::Information
$tray.Visible = $true
$tray.ShowBalloonTip(8000, $env:MORI_TITLE, $env:MORI_BODY, 'None')
Start-Sleep 8
$tray.Dispose()`;

/** Shows a system notification, and says whether the system took it. The words travel as data, never as script. */
export async function notify(host: Host, title: string, body: string): Promise<boolean> {
  const clean = (text: string): string =>
    host.secrets.mask(text).slice(0, MOST_CHARACTERS).toWellFormed().replaceAll("\0", "");
  try {
    await show(host, clean(title), clean(body));
    return true;
  } catch (error) {
    host.log(`No notification was shown: ${explain(error)}`);
    return false;
  }
}

function show(host: Host, title: string, body: string): Promise<void> {
  if (process.platform === "darwin") return launch(host, "osascript", ["-e", APPLE_SCRIPT, "--", title, body]);
  if (process.platform === "win32") {
    const env = { ...host.env, MORI_TITLE: title, MORI_BODY: body || " " };
    return launch({ env }, "powershell.exe", ["-NoProfile", "-WindowStyle", "Hidden", "-Command", POWERSHELL]);
  }
  // The body is read as markup, after its backslash escapes are expanded.
  const plain = body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\\", "\\\\");
  return launch(host, "notify-send", ["--app-name=Mori", "--", title, plain]);
}
