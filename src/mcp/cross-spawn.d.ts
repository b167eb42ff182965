declare module "cross-spawn" {
  const spawn: {
    /** Turns a command into what `node:child_process` must be given to start it on Windows. */
    _parse<Options>(
      command: string,
      args: string[],
      options: Options,
    ): { command: string; args: string[]; options: Options };
  };
  export default spawn;
}
