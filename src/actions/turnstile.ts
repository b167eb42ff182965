export interface Pass {
  /** Lets the next call in while this one runs. */
  share(): void;
  /** Waits for the sharing calls ahead to end. Says whether there were any. */
  alone(): Promise<boolean>;
  release(): void;
}

/** Admits calls in order. Each then either shares the floor or has it alone. */
export class Turnstile {
  #last: Promise<void> = Promise.resolve();
  #sharing = new Set<Promise<void>>();
  #inner?: Turnstile;

  /** The one that all child loops share; their parents hold this one meanwhile. */
  get inner(): Turnstile {
    this.#inner ??= new Turnstile();
    return this.#inner;
  }

  async enter(): Promise<Pass> {
    const ahead = this.#last;
    const through = Promise.withResolvers<void>();
    const ended = Promise.withResolvers<void>();
    this.#last = through.promise;
    await ahead;
    return {
      share: () => {
        this.#sharing.add(ended.promise);
        through.resolve();
      },
      alone: async () => (await Promise.all(this.#sharing)).length > 0,
      release: () => {
        this.#sharing.delete(ended.promise);
        ended.resolve();
        through.resolve();
      },
    };
  }
}
