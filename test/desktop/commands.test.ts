// The macOS and Windows drivers are not run here. These check what they would be given.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { macApp, windowsApp } from "../../src/actions/desktop/apps/installed.ts";
import { macCapture, macEvents, macRequest } from "../../src/actions/desktop/drivers/macos.ts";
import { windowsEvents, windowsRequest, windowsTyping } from "../../src/actions/desktop/drivers/windows.ts";
import { pressing, readChords, releasing } from "../../src/actions/desktop/keys.ts";
import { fitted, toScreen, toShot } from "../../src/actions/desktop/view.ts";

const stroke = (text) => readChords(text).flatMap((chord) => [...pressing(chord), ...releasing(chord)]);

test("on any screen, a pixel of the screenshot maps onto the screen and back to itself", () => {
  const [side, share] = [fc.integer({ min: 400, max: 12_000 }), fc.nat(999)];
  fc.assert(
    fc.property(side, side, share, share, (width, height, across, down) => {
      const screen = { width, height };
      const shot = fitted(screen);
      const pixel = [Math.floor((shot.width * across) / 1000), Math.floor((shot.height * down) / 1000)];
      const point = toScreen(pixel, screen);
      expect(Math.max(shot.width, shot.height)).toBeLessThanOrEqual(1568);
      expect(point.x < width && point.y < height).toBe(true);
      expect(toShot(point, screen)).toEqual(pixel);
    }),
    { seed: 8, numRuns: 500 },
  );
});

test.each([macRequest, windowsRequest])("text travels on standard input, never in the script", (request) => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      const { stdin, ...command } = request("type", text);
      expect({ ...command, stdin: "" }).toEqual({ ...request("size"), stdin: "" });
      expect(JSON.parse(stdin).value).toBe(text);
    }),
    { seed: 8, numRuns: 30 },
  );
  expect(request("size").args.join(" ").length).toBeLessThan(32_000);
});

test("the macOS script is valid JavaScript", () => {
  expect(() => new Function(macRequest("size").args.at(-1))).not.toThrow();
});

test("macOS gets characters by name, other keys by code, and drags as drags", () => {
  expect(macEvents(stroke("cmd+s Enter"))).toEqual([
    { code: 55, down: true, flags: 0x100000 },
    { character: "s", using: ["command down"] },
    { code: 55, down: false, flags: 0 },
    { code: 36, down: true, flags: 0 },
    { code: 36, down: false, flags: 0 },
  ]);
  const [move, button] = [{ move: { x: 1, y: 2 } }, (down) => ({ button: "left", down, count: 1 })];
  expect(macEvents([move, button(true), move, button(false)]).map(({ mouse }) => mouse)).toEqual([5, 1, 6, 2]);
  const [take, scale] = macCapture(
    { x: 0, y: 0, width: 1512, height: 982 },
    { width: 1182, height: 768 },
    "jpeg",
    "/t",
  );
  expect(take.args).toContain("0,0,1512,982");
  expect(scale.args.slice(0, 3)).toEqual(["--resampleHeightWidth", "768", "1182"]);
});

test("Windows gets virtual keys, and text as UTF-16", () => {
  expect(windowsEvents([...stroke("ctrl+Delete"), { wheel: "down", amount: 2 }])).toEqual([
    { code: 17, scan: 0, flags: 0 },
    { code: 46, scan: 0, flags: 1 },
    { code: 46, scan: 0, flags: 3 },
    { code: 17, scan: 0, flags: 2 },
    { mouse: 0x800, data: -240 },
  ]);
  expect(windowsTyping("é\n").map(Object.values)).toEqual([
    [0, 0xe9, 4],
    [0, 0xe9, 6],
    [13, 0, 0],
    [13, 0, 2],
  ]);
});

test("only apps where the model cannot write count as the system's", () => {
  const ids = [
    "Microsoft.WindowsCalculator_8wekyb3d8bbwe!App",
    "{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\notepad.exe",
    "C:\\Users\\a\\x.bat",
  ];
  expect(ids.map((id) => windowsApp({ name: "x", id }).system)).toEqual([true, true, false]);
  expect(["/System/Applications/Notes.app", "/Applications/X.app"].map((path) => macApp(path).system)).toEqual([
    true,
    false,
  ]);
});
