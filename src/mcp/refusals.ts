// The two ways in which a server turns a request away without running it. Only these make it safe to send again.
import { Failure } from "../host/failure.ts";

export class SessionExpired extends Failure {}

export class SignInNeeded extends Failure {
  constructor(server: string) {
    super(`It needs a sign-in. Use Settings → Connections, or the action sign_in_mcp ${JSON.stringify({ server })}.`);
  }
}
