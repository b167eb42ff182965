import { afterTest, until } from "../support/cleanup.ts";

export const hasDesk = ["Xvfb", "xdotool", "xterm", "xev", "openbox", "import", "xclip"].every((name) =>
  Bun.which(name),
);

/** An X server of the test's own, too large for a screenshot, with a window manager unless `bare`. */
export async function startDesk(user, { width = 2560, height = 1440, bare = false } = {}) {
  function start(...command) {
    const child = Bun.spawn(command, { env: user.env, cwd: user.cwd, stderr: "ignore" });
    const program = { output: "", child };
    (async () => {
      for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) program.output += text;
    })();
    afterTest(async () => {
      child.kill();
      await child.exited;
    });
    return program;
  }
  const run = async (...command) =>
    (await Bun.spawn(command.map(String), { env: user.env, stderr: "ignore" }).stdout.text()).trim();

  const server = start(
    "Xvfb",
    "-displayfd",
    "1",
    "-screen",
    "0",
    `${width}x${height}x24`,
    "-nolisten",
    "tcp",
    "-noreset",
  );
  user.env.DISPLAY = `:${await until(() => server.output.trim(), "a display")}`;
  if (!bare) {
    start("openbox", "--startup", `touch ${user.path("managed")}`);
    await until(() => user.exists("managed"), "the window manager");
  }

  const find = (title) => until(() => run("xdotool", "search", "--onlyvisible", "--name", `^${title}$`), title);
  async function focus(id) {
    await until(async () => {
      await run("xdotool", bare ? "windowfocus" : "windowactivate", id);
      return (await run("xdotool", "getwindowfocus", "-f")) === id || (await run("xdotool", "getwindowfocus")) === id;
    }, "the focus");
  }
  async function open(title, ...command) {
    const program = start(...command);
    const id = await find(title);
    await focus(id);
    const [x, y, wide, high] = /X: +(\d+)\D+(\d+).*Width: (\d+)\D+(\d+)/s
      .exec(await run("xwininfo", "-id", id))
      .slice(1)
      .map(Number);
    /** A place in the window, given in fractions, in the pixels of a screenshot. */
    const at = (across, down) => [x + wide * across, y + high * down].map((each) => Math.round((each * 768) / height));
    return Object.assign(program, { id, at });
  }

  return {
    run,
    find,
    focus,
    open,
    /** A terminal that saves what is typed in it, and runs nothing. `app` makes it pass for another program. */
    async typewriter(title, { app = "XTerm", geometry = "80x24+100+100" } = {}) {
      const file = `${crypto.randomUUID()}.txt`;
      const look = ["-class", app, "-T", title, "-geometry", geometry];
      const window = await open(title, "xterm", "-u8", ...look, "-e", "sh", "-c", `stty -icanon; cat > ${file}`);
      await until(() => user.exists(file));
      return { ...window, typed: () => user.read(file) };
    },
    /** A window that reports each press and release, with where on the screen it was. */
    async recorder() {
      const window = await open("Recorder", "xev", "-name", "Recorder", "-geometry", "1500x900+800+300");
      const events = () =>
        [
          ...window.output.matchAll(
            /^((?:Key|Button)\w+) .*\n.*root:\((\d+),(\d+)\),\n.*?(?:button (\d)|keysym \w+, (\w+))/gm,
          ),
        ].map(([, kind, x, y, button, key]) => (key ? `${kind} ${key}` : `${kind} ${button} ${x},${y}`));
      return { ...window, events };
    },
  };
}
