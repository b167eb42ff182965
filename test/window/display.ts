import { dlopen } from "bun:ffi";
import { afterTest, until } from "../support/cleanup.ts";

export const hasDisplay = Boolean(Bun.which("Xvfb") && Bun.which("xdotool"));

/** An X server of the test's own, for the user's windows. */
export async function startDisplay(user) {
  const server = Bun.spawn(["Xvfb", "-displayfd", "1", "-screen", "0", "1200x800x24", "-nolisten", "tcp", "-noreset"], {
    stderr: "ignore",
  });
  afterTest(async () => {
    server.kill();
    await server.exited;
  });
  const { value } = await server.stdout.getReader().read();
  user.env.DISPLAY = `:${Buffer.from(value).toString().trim()}`;

  const run = async (...command) =>
    (await Bun.spawn(command, { env: user.env, stderr: "ignore" }).stdout.text()).trim();
  const xdotool = (...args) => run("xdotool", ...args.map(String));
  const windows = async () =>
    (await xdotool("search", "--onlyvisible", "--name", "^Mori$")).split("\n").filter(Boolean);
  return {
    xdotool,
    windows,
    close: (window) => askToClose(user.env.DISPLAY, BigInt(window)),
    /** Waits for a window, and for its page to be drawn: a blank one has a handful of colours. */
    async drawn() {
      await until(async () => (await windows()).length > 0, "a window");
      await until(async () => Number(await run("import", "-window", "root", "-format", "%k", "info:")) > 100, "a page");
      const [window] = await windows();
      await xdotool("windowfocus", window);
      return window;
    },
    async screenshot(name) {
      if (process.env.MORI_SHOTS) await run("import", "-window", "root", `${process.env.MORI_SHOTS}/${name}.png`);
    },
  };
}

/** Sends what a window manager sends when the close button is pressed. xdotool can only destroy a window. */
function askToClose(name, window) {
  const { symbols: x } = dlopen("libX11.so.6", {
    XOpenDisplay: { args: ["ptr"], returns: "ptr" },
    XInternAtom: { args: ["ptr", "ptr", "i32"], returns: "u64" },
    XSendEvent: { args: ["ptr", "u64", "i32", "i64", "ptr"] },
    XCloseDisplay: { args: ["ptr"] },
  });
  const display = x.XOpenDisplay(Buffer.from(`${name}\0`));
  const atom = (name) => x.XInternAtom(display, Buffer.from(`${name}\0`), 0);
  const clientMessage = new BigUint64Array(24);
  clientMessage.set([33n, 0n, 0n, 0n, window, atom("WM_PROTOCOLS"), 32n, atom("WM_DELETE_WINDOW")]);
  x.XSendEvent(display, window, 0, 0, clientMessage);
  x.XCloseDisplay(display);
}
