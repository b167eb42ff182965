// Turns whatever went wrong into one line that names the cause and the mend.
import { errorCode, explain, Failure } from "../../host/failure.ts";
import { isUntrusted } from "../../host/network.ts";
import type { Endpoint } from "./endpoint.ts";
import { ProviderError } from "./model.ts";

/** Trouble that may pass, so that the request is worth sending again. */
export class Passing extends ProviderError {
  /** The cause without the mend. */
  readonly reason: string;
  /** In milliseconds, when the provider said how long to wait. */
  readonly wait?: number;

  constructor(reason: string, mend = "Try again later, or choose another model.", wait?: number) {
    super("unavailable", `${reason} ${mend}`);
    this.reason = reason;
    this.wait = wait;
  }
}

/** The provider has no such model or route. */
export class Missing extends ProviderError {}

const RATE = /rate.?limit|too many requests|per minute/i;
const QUOTA = /insufficient.(quota|balance|credits)|credit balance|spend.limit|usage limits/i;
const BAD_KEY = /(invalid|incorrect|valid) (x-)?api.key|api.key (not valid|expired)/i;
const OVERFLOW =
  /prompt (is )?too long|context.(window|length|size|limit)|maximum prompt length|reduce the length|input token count.*exceeds/i;
const PICTURE = /(?<![\w-])(images?|vision|multimodal)(?![a-z-])|content must be a string/i;
const REASONING = /signature|thinking|reasoning|encrypted.content/i;
const NO_TOOLS = /not support tools|support tool use|--jinja|tool.choice.*requires/i;

export async function refusal(endpoint: Endpoint, response: Response): Promise<ProviderError> {
  const text = await response.text().catch(() => "");
  let body: unknown = /^\s*</.test(text) ? "it sent a web page" : text;
  try {
    body = JSON.parse(text);
  } catch {
    // Gateways answer in plain text.
  }
  return reported(endpoint, body, response.status, retryAfter(response.headers));
}

/** An error as the provider worded it. One that came in the middle of a stream has no status. */
export function reported(
  { provider, baseUrl, key }: Endpoint,
  body: unknown,
  status?: number,
  wait?: number,
): ProviderError {
  const { name, keyVariable } = provider;
  const whole = JSON.stringify(body) ?? "";
  const words = wordsOf(body).replaceAll(key && key.length > 7 ? key : "\0", "[the key]");
  const detail = [
    status,
    words
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim()
      .slice(0, 300)
      .replace(/\.$/, ""),
  ]
    .filter(Boolean)
    .join(": ");
  const say = (cause: string, mend: string): string => `${name} ${cause} (${detail}). ${mend}`;

  const failed = !status || status >= 500 || status === 408 || status === 409;

  if (status === 402 || QUOTA.test(whole)) {
    return new ProviderError(
      "quota",
      say("has no credit or quota left", "Add some to the account, or choose another provider."),
    );
  }
  if (status === 401 || BAD_KEY.test(whole)) {
    return new ProviderError(
      "auth",
      say(key ? "refused the key" : "wants a key", `Enter a valid key in Settings, or set ${keyVariable}.`),
    );
  }
  if (status === 403)
    return new ProviderError("auth", say("denied access", "Check what the key may use, or choose another model."));
  if (status === 407)
    return new ProviderError(
      "auth",
      "The proxy wants a login. Put it in HTTPS_PROXY, as http://name:password@host:port.",
    );
  if (status === 429 || (status !== 413 && RATE.test(whole)))
    return new Passing(`${name} is limiting the rate of requests (${detail}).`, undefined, wait);
  if (RATE.test(whole)) {
    return new ProviderError(
      "quota",
      say("allows this account less than one such request", "Raise its limit, or choose another provider."),
    );
  }
  if (OVERFLOW.test(whole))
    return new ProviderError(
      "overflow",
      say("finds the conversation too long", "Start a new one, or choose a larger model."),
    );
  if (NO_TOOLS.test(words))
    return new ProviderError(
      "rejected",
      say("cannot give this model tools", "Choose another model, or turn agent mode off."),
    );
  if (PICTURE.test(words) && (!failed || /support/.test(words)))
    return new ProviderError(
      "image",
      say("refused a picture", "Send a smaller one, or choose a model that sees pictures."),
    );
  if (status === 413)
    return new ProviderError("overflow", say("finds the request too large", "Start a new conversation."));
  if (failed) return new Passing(`${name} failed (${detail}).`, undefined, wait);
  if (status === 404 || status === 405 || status < 300) {
    return new Missing(
      "rejected",
      say("has no such model or route", `Check the model's name, and the address ${baseUrl}.`),
    );
  }
  if (REASONING.test(words))
    return new ProviderError(
      "reasoning",
      say("refused the request", "Start a new conversation, or choose another model."),
    );
  return new ProviderError("rejected", say("refused the request", "Check the model's name, or choose another model."));
}

export function unreachable({ provider, baseUrl }: Endpoint, error: unknown): ProviderError {
  if (error instanceof Failure) return new ProviderError("unavailable", error.message);
  const cause = explain((error as Error).cause ?? error);
  if (isUntrusted(error)) {
    const mend = 'If your company inspects traffic, name its certificate in the "caFile" setting.';
    return new ProviderError(
      "unavailable",
      `The certificate of ${baseUrl} is not trusted (${errorCode(error) ?? cause}). ${mend}`,
    );
  }
  const why = /refused|unable to connect/i.test(cause) ? "nothing answers there" : cause.split(/\.\s|\n/)[0];
  const mend = provider.local
    ? `Start ${provider.name}, or correct its address in Settings.`
    : "Check the address, the network and any proxy.";
  return new Passing(`Cannot reach ${provider.name} at ${baseUrl}: ${why?.replace(/\.$/, "")}.`, mend);
}

/** Providers nest the message in `error`, `detail` or a list, and OpenRouter puts the upstream's beside its own. */
function wordsOf(body: unknown): string {
  if (typeof body !== "object" || body === null) return String(body ?? "");
  const {
    error,
    message,
    detail,
    metadata,
    0: first,
  } = body as Record<string, unknown> & { metadata?: { raw?: unknown } };
  const inner = metadata?.raw ?? message ?? error ?? detail ?? first;
  return inner ? wordsOf(inner) : JSON.stringify(body);
}

function retryAfter(headers: Headers): number | undefined {
  const [exact, after] = [headers.get("retry-after-ms"), headers.get("retry-after")];
  const wait = exact
    ? Number(exact)
    : after
      ? Number.isNaN(Number(after))
        ? Date.parse(after) - Date.now()
        : Number(after) * 1000
      : Number.NaN;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
