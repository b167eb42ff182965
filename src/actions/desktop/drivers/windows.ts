// Windows, through one fixed script for Windows PowerShell, which gets its request as JSON.
import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import type { Driver, Input } from "./driver.ts";
import { type Command, runTool } from "./tool.ts";

const NATIVE = `
using System; using System.Collections.Generic; using System.Runtime.InteropServices; using System.Text;
public static class Desk {
  public struct Point { public int x, y; }
  public struct Mouse { public int x, y, data, flags, time; public IntPtr extra; }
  public struct Key { public ushort code, scan; public int flags, time; public IntPtr extra; }
  [StructLayout(LayoutKind.Explicit)] public struct Either { [FieldOffset(0)] public Mouse mouse; [FieldOffset(0)] public Key key; }
  public struct Input { public int type; public Either either; }
  public delegate bool Visit(IntPtr window, IntPtr extra);
  [DllImport("user32")] public static extern IntPtr SetThreadDpiAwarenessContext(IntPtr context);
  [DllImport("user32")] public static extern int GetSystemMetrics(int index);
  [DllImport("user32")] public static extern bool SetCursorPos(int x, int y);
  [DllImport("user32")] public static extern IntPtr GetForegroundWindow();
  [DllImport("user32")] static extern bool GetCursorPos(out Point point);
  [DllImport("user32")] static extern IntPtr WindowFromPoint(Point point);
  [DllImport("user32")] static extern IntPtr GetAncestor(IntPtr window, int kind);
  [DllImport("user32")] static extern bool EnumWindows(Visit visit, IntPtr extra);
  [DllImport("user32")] static extern bool IsWindowVisible(IntPtr window);
  [DllImport("user32")] static extern bool IsIconic(IntPtr window);
  [DllImport("user32")] static extern bool ShowWindow(IntPtr window, int how);
  [DllImport("user32")] static extern bool SetForegroundWindow(IntPtr window);
  [DllImport("user32")] static extern int GetWindowThreadProcessId(IntPtr window, out int pid);
  [DllImport("user32")] static extern int SendInput(int count, Input[] inputs, int size);
  [DllImport("user32", CharSet = CharSet.Unicode)] static extern int GetWindowText(IntPtr window, StringBuilder text, int most);
  [DllImport("user32", CharSet = CharSet.Unicode)] public static extern short VkKeyScan(char character);
  public static Point Pointer() { Point point; GetCursorPos(out point); return point; }
  public static IntPtr UnderPointer() { return GetAncestor(WindowFromPoint(Pointer()), 2); }
  public static int Owner(IntPtr window) { int pid; GetWindowThreadProcessId(window, out pid); return pid; }
  public static string Title(IntPtr window) { var text = new StringBuilder(512); GetWindowText(window, text, 512); return text.ToString(); }
  public static List<IntPtr> All() {
    var all = new List<IntPtr>();
    EnumWindows((window, extra) => { if (IsWindowVisible(window) && Title(window) != "") all.Add(window); return true; }, IntPtr.Zero);
    return all;
  }
  public static void Focus(IntPtr window) { if (IsIconic(window)) ShowWindow(window, 9); Click(1, 0); SetForegroundWindow(window); }
  public static void Click(int flags, int data) { var input = new Input(); input.either.mouse.flags = flags; input.either.mouse.data = data; Send(input); }
  public static void Press(int code, int scan, int flags) {
    var input = new Input { type = 1 };
    input.either.key = new Key { code = (ushort)code, scan = (ushort)scan, flags = flags };
    Send(input);
  }
  static void Send(Input input) {
    if (SendInput(1, new[] { input }, Marshal.SizeOf(input)) == 0)
      throw new Exception("Windows refused the input. The screen is locked, or the window runs as administrator.");
  }
}`;

const SCRIPT = `
$ErrorActionPreference = 'Stop'; $ProgressPreference = 'SilentlyContinue'
function Describe($window) {
  if ($window -eq [IntPtr]::Zero) { return }
  $owner = Get-Process -Id ([Desk]::Owner($window)) -ErrorAction SilentlyContinue
  @{ id = "$window"; title = [Desk]::Title($window); app = "$($owner.ProcessName)"; pid = $owner.Id }
}
try {
  $request = (New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)).ReadToEnd() | ConvertFrom-Json
  $value = $request.value
  Add-Type -TypeDefinition $env:MORI_NATIVE
  [void][Desk]::SetThreadDpiAwarenessContext([IntPtr](-4))
  $result = switch ($request.name) {
    size { @{ width = [Desk]::GetSystemMetrics(0); height = [Desk]::GetSystemMetrics(1) } }
    capture {
      Add-Type -AssemblyName System.Drawing
      $taken = [Drawing.Bitmap]::new([int]$value.region.width, [int]$value.region.height)
      [Drawing.Graphics]::FromImage($taken).CopyFromScreen($value.region.x, $value.region.y, 0, 0, $taken.Size)
      $scaled = [Drawing.Bitmap]::new([int]$value.size.width, [int]$value.size.height, [Drawing.Imaging.PixelFormat]::Format24bppRgb)
      $pen = [Drawing.Graphics]::FromImage($scaled)
      $pen.InterpolationMode = 'HighQualityBicubic'
      $pen.DrawImage($taken, 0, 0, $scaled.Width, $scaled.Height)
      $stream = New-Object IO.MemoryStream
      $scaled.Save($stream, [Drawing.Imaging.ImageFormat]::($value.format))
      [Convert]::ToBase64String($stream.ToArray())
    }
    pointer { [Desk]::Pointer() }
    underPointer { Describe ([Desk]::UnderPointer()) }
    focused { Describe ([Desk]::GetForegroundWindow()) }
    windows { @{ all = @([Desk]::All() | ForEach-Object { Describe $_ }) } }
    focus { [Desk]::Focus([IntPtr][long]$value) }
    parents { @{ all = @(Get-CimInstance Win32_Process | ForEach-Object { @{ pid = $_.ProcessId; parent = $_.ParentProcessId } }) } }
    apps { @{ all = @(Get-StartApps | ForEach-Object { @{ name = $_.Name; id = $_.AppID } }) } }
    send {
      foreach ($step in $value) {
        if ($step.at) { [void][Desk]::SetCursorPos($step.at.x, $step.at.y) }
        elseif ($step.mouse) { [Desk]::Click($step.mouse, $step.data) }
        elseif ($step.character) { [Desk]::Press(([Desk]::VkKeyScan([char]$step.character) -band 255), 0, $step.flags) }
        else { [Desk]::Press($step.code, $step.scan, $step.flags) }
        Start-Sleep -Milliseconds 1
      }
    }
    readClipboard { "$(Get-Clipboard -Raw)" }
    writeClipboard { Set-Clipboard -Value $value }
  }
  $reply = @{ result = $result }
} catch { $reply = @{ error = $_.Exception.GetBaseException().Message } }
$bytes = [Text.Encoding]::UTF8.GetBytes((ConvertTo-Json $reply -Depth 5 -Compress))
[Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)`;

const [EXTENDED, UP, UNICODE] = [1, 2, 4];
const CODES: Record<string, number> = {
  ...{ BackSpace: 8, Tab: 9, Return: 13, shift: 16, ctrl: 17, alt: 18, Escape: 27, space: 32 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`F${i + 1}`, 112 + i])),
};
/** Without their flag, these would be the number pad's. */
const EXTENDED_CODES: Record<string, number> = {
  ...{ Page_Up: 33, Page_Down: 34, End: 35, Home: 36, Left: 37, Up: 38, Right: 39, Down: 40 },
  ...{ Print: 44, Insert: 45, Delete: 46, super: 91, Menu: 93 },
};
/** The flag for letting a button go is twice that for pressing it. */
const BUTTONS = { left: 0x2, right: 0x8, middle: 0x20 };
const WHEEL = { up: [0x800, 120], down: [0x800, -120], left: [0x1000, -120], right: [0x1000, 120] } as const;

export function windowsRequest(name: string, value?: unknown): Command {
  const script = Buffer.from(SCRIPT, "utf16le").toString("base64");
  return {
    program: "powershell.exe",
    args: ["-NoProfile", "-NonInteractive", "-Sta", "-EncodedCommand", script],
    stdin: JSON.stringify({ name, value }),
    env: { MORI_NATIVE: NATIVE },
  };
}

export function windowsEvents(inputs: Input[]): object[] {
  return inputs.map((input) => {
    if ("move" in input) return { at: input.move };
    if ("button" in input) return { mouse: BUTTONS[input.button] * (input.down ? 1 : 2), data: 0 };
    if ("wheel" in input) return { mouse: WHEEL[input.wheel][0], data: WHEEL[input.wheel][1] * input.amount };
    const { key, down } = input;
    const flags = (down ? 0 : UP) | (key in EXTENDED_CODES ? EXTENDED : 0);
    return key.length === 1 ? { character: key, flags } : { code: CODES[key] ?? EXTENDED_CODES[key], scan: 0, flags };
  });
}

/** Text goes as UTF-16 units, which no layout can change. */
export function windowsTyping(text: string): object[] {
  return text.split("").flatMap((unit) => {
    const code = { "\n": CODES.Return, "\t": CODES.Tab }[unit];
    const [key, flags] = code ? [{ code, scan: 0 }, 0] : [{ code: 0, scan: unit.charCodeAt(0) }, UNICODE];
    return [flags, flags | UP].map((flags) => ({ ...key, flags }));
  });
}

export async function askWindows<T>(host: Host, name: string, value?: unknown, signal?: AbortSignal): Promise<T> {
  const { result, error } = JSON.parse(`${await runTool(host, windowsRequest(name, value), signal)}`);
  if (error) throw new Failure(error);
  // PowerShell 5 writes the lack of a result as {}.
  return JSON.stringify(result ?? {}) === "{}" ? (undefined as T) : result;
}

export function windowsDriver(host: Host, signal: AbortSignal): Driver {
  const request = <T>(name: string, value?: unknown): Promise<T> => askWindows(host, name, value, signal);
  const list = async <T>(name: string): Promise<T[]> => (await request<{ all: T[] }>(name)).all;
  return {
    burst: 60,
    size: () => request("size"),
    capture: async (region, size, format) =>
      Buffer.from(await request<string>("capture", { region, size, format }), "base64"),
    pointer: () => request("pointer"),
    underPointer: () => request("underPointer"),
    focused: () => request("focused"),
    windows: () => list("windows"),
    focus: ({ id }) => request("focus", id),
    async ancestors() {
      const all = await list<{ pid: number; parent: number }>("parents");
      // A set visits what is added meanwhile, and ends a loop of reused numbers.
      const pids = new Set([process.ppid]);
      for (const pid of pids) pids.add(all.find((each) => each.pid === pid)?.parent ?? pid);
      return [...pids];
    },
    send: (inputs) => askWindows(host, "send", windowsEvents(inputs)),
    type: (text) => askWindows(host, "send", windowsTyping(text)),
    readClipboard: () => request("readClipboard"),
    writeClipboard: (text) => request("writeClipboard", text),
  };
}
