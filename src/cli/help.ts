import { VERSION } from "../host/version.ts";

const HELP = `Mori, a desktop agent that proves its work and can undo it.

  mori                          Open the window.
  mori --headless [--port N]    Run the engine alone, and print the address of its page.
  mori run [options] PROMPT     Run one turn. A PROMPT of - is read from standard input.
      --cwd DIR                 The working folder; by default, the current one.
      --stage NAME              spark (15 steps), flow (50), forge (90) or trance (200).
      --model PROVIDER/MODEL    The model for this turn.
      --session ID              Continue that conversation, or start it.
      --attach FILE             Attach a file; may be repeated.
      --json                    Print the events, one a line.
  mori do [--cwd DIR] [--yes] ACTION [JSON]
                                Run one action, with no model. --yes is your approval.
  mori do [--cwd DIR] [--yes] - The same for lines of {"action", "input"} on standard input.
  mori gate [--cwd DIR] COMMAND Say what the gate would do with a shell command. Never runs it.
  mori gate [--cwd DIR] -       The same for lines of {"command"}.
  mori undo [--session ID] [--turn ID] [--redo] [--list]
                                Revert the file changes of the latest turn or action.
  mori doctor [--online]        Say what works on this machine, and how to mend the rest.
  mori --help, mori --version

Keys come from Settings or from ANTHROPIC_API_KEY, OPENAI_API_KEY and the like. MORI_HOME moves the data folder.
Exit status: 0 done, 1 failed, 2 wrong usage, 3 an action was blocked or not approved.`;

export function help(): number {
  console.log(HELP);
  return 0;
}

export function version(): number {
  console.log(VERSION);
  return 0;
}
