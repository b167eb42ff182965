const pending = [];

/** Runs when the current test ends, the latest first. */
export function afterTest(work) {
  pending.push(work);
}

export async function cleanUp() {
  for (const work of pending.splice(0).reverse()) await work();
}

/** Polls until the condition gives something truthy, and returns that. */
export async function until(condition, what = String(condition)) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await Bun.sleep(10)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}
