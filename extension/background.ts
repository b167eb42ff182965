/// <reference types="chrome" />
// Keeps the connection to Mori. Nothing is obeyed until Mori has proved that it holds the key.
import { readCode, sign } from "../src/actions/browser/extension/handshake.ts";
import { createBridge } from "./bridge.ts";

export type Status = "unpaired" | "waiting" | "connected";
export type Wish = { kind: "status" } | { kind: "pair"; code: string } | { kind: "unpair" };
export interface Reply {
  status: Status;
  error?: string;
}

interface Pairing {
  port: number;
  key: string;
}

/** Chrome stops a service worker that has been silent for 30 seconds. */
const HEARTBEAT_MS = 20_000;
const RETRY_MS = 2000;

let socket: WebSocket | undefined;
let connected = false;
const bridge = createBridge((message) => connected && socket?.send(JSON.stringify(message)));

async function stored(): Promise<Pairing | undefined> {
  return (await chrome.storage.local.get<{ pairing?: Pairing }>("pairing")).pairing;
}

/** Says whether Mori answered and proved itself. */
function connect({ port, key }: Pairing, isNew: boolean): Promise<boolean> {
  drop();
  const own = new WebSocket(`ws://127.0.0.1:${port}`);
  socket = own;
  const meeting = { port, moriNonce: "", extensionNonce: crypto.randomUUID() };
  const { promise, resolve } = Promise.withResolvers<boolean>();
  let proved = false;

  async function receive(text: string): Promise<void> {
    if (socket !== own) return;
    const message = JSON.parse(text);
    if (proved) return void bridge.obey(message);
    if (!meeting.moriNonce) {
      meeting.moriNonce = String(message.nonce);
      return own.send(JSON.stringify({ nonce: meeting.extensionNonce, proof: await sign(key, "extension", meeting) }));
    }
    if (message.proof !== (await sign(key, "mori", meeting))) return own.close();
    if (isNew) await chrome.storage.local.set({ pairing: { port, key: await sign(key, "secret", meeting) } });
    proved = connected = socket === own;
    resolve(proved);
  }

  // In order, since a command may follow close behind the proof that is still being checked.
  let reading = Promise.resolve();
  own.onmessage = ({ data }) => {
    reading = reading.then(() => receive(data)).catch(() => own.close());
  };
  own.onclose = () => {
    resolve(false);
    if (socket !== own) return;
    drop();
    setTimeout(reconnect, RETRY_MS);
  };
  return promise;
}

function drop(): void {
  socket?.close();
  socket = undefined;
  connected = false;
  bridge.release();
}

async function reconnect(): Promise<void> {
  const pairing = await stored();
  if (pairing && !socket) await connect(pairing, false);
}

async function grant(wish: Wish): Promise<Reply> {
  let error: string | undefined;
  if (wish.kind === "pair") {
    const pairing = readCode(wish.code);
    if (!pairing) error = "That is not a pairing code. Copy it whole from Mori's settings.";
    else if (!(await connect(pairing, true)))
      error = "Mori did not take that code. Check that it is running, and get a new one.";
  } else if (wish.kind === "unpair") {
    await chrome.storage.local.remove("pairing");
    drop();
  } else await reconnect();
  return { status: connected ? "connected" : (await stored()) ? "waiting" : "unpaired", error };
}

chrome.runtime.onMessage.addListener((wish: Wish, _, answer) => {
  void grant(wish).then(answer);
  return true;
});
chrome.runtime.onStartup.addListener(reconnect);
chrome.alarms.onAlarm.addListener(reconnect);
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
setInterval(() => connected && socket?.send(JSON.stringify({ method: "Mori.stillHere" })), HEARTBEAT_MS);
void reconnect();
