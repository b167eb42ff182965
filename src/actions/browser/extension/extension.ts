// Pairs with the Chrome extension and keeps its connection. It listens only once a pairing has been begun.
import { randomInt } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../../../host/atomic.ts";
import { readConfig } from "../../../host/config.ts";
import { explain, Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { sameToken } from "../../../host/loopback.ts";
import { assetFolder, type Listener, PortInUse } from "../../../host/runtime/runtime.ts";
import { type Peer, type Socket, serveSockets } from "../../../host/runtime/sockets.ts";
import type { Link } from "../link.ts";
import { sign } from "./handshake.ts";
import { extensionFolder, pairingFile } from "./places.ts";
import { relay } from "./relay.ts";

const CODE_MS = 10 * 60_000;
const GREETING_MS = 10_000;
const LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

const Pairing = z.object({ port: z.int(), origin: z.string(), secret: z.string() });
const Greeting = z.object({ nonce: z.string().max(100), proof: z.string().max(100) });

export interface Extension {
  isPaired(): boolean;
  isConnected(): boolean;
  /** Waits for the extension that was paired earlier, if one was. */
  resume(): void;
  /** Writes the extension out, and gives the code that pairs it, once. */
  newCode(): string;
  unpair(): void;
  link(): Link;
  close(): void;
}

export function createExtension(host: Host): Extension {
  let listener: Listener | undefined;
  let code: { key: string; expires: number } | undefined;
  let current: { socket: Socket; peer?: Peer } | undefined;
  const pairing = (): z.infer<typeof Pairing> | undefined => Pairing.safeParse(readConfig(pairingFile(host))).data;

  function listen(port: number): number {
    listener = serveSockets(port, (headers) => {
      const origin = headers.get("origin") ?? "";
      // A web page cannot give an extension's origin, nor a rebound name this host.
      if (headers.get("host") !== `127.0.0.1:${port}` || !/^chrome-extension:\/\/[a-p]{32}$/.test(origin))
        return undefined;
      return code || origin === pairing()?.origin ? (socket) => meet(socket, origin, port) : undefined;
    });
    host.ports.add(port);
    return port;
  }

  function meet(socket: Socket, origin: string, port: number): Peer {
    const moriNonce = crypto.randomUUID();
    const own: NonNullable<typeof current> = { socket };
    const impatience = setTimeout(socket.close, GREETING_MS);
    let greeted = false;
    socket.send(JSON.stringify({ nonce: moriNonce }));

    async function greet(text: string): Promise<void> {
      const { nonce: extensionNonce, proof } = Greeting.parse(JSON.parse(text));
      const meeting = { port, moriNonce, extensionNonce };
      const proves = async (key: string): Promise<boolean> =>
        sameToken(`Bearer ${proof}`, await sign(key, "extension", meeting));
      const [offered, known] = [code, pairing()];
      let key: string;
      if (offered && offered.expires > Date.now() && (await proves(offered.key)) && code === offered) {
        code = undefined;
        key = offered.key;
        writeAtomically(
          pairingFile(host),
          JSON.stringify({ port, origin, secret: await sign(key, "secret", meeting) }),
          0o600,
        );
      } else if (known?.origin === origin && (await proves(known.secret))) key = known.secret;
      else return socket.close();

      clearTimeout(impatience);
      socket.send(JSON.stringify({ proof: await sign(key, "mori", meeting) }));
      const earlier = current;
      current = own;
      earlier?.socket.close();
      host.changes.emit("settings");
    }

    return {
      onMessage(text) {
        if (greeted) return own.peer?.onMessage(text);
        greeted = true;
        greet(text).catch((error) => {
          host.log(`The extension's greeting failed: ${explain(error)}`);
          socket.close();
        });
      },
      onClose() {
        clearTimeout(impatience);
        own.peer?.onClose();
        if (current !== own) return;
        current = undefined;
        host.changes.emit("settings");
      },
    };
  }

  function listenAnywhere(): number {
    for (;;) {
      try {
        // Below the ports that systems hand out for outgoing connections, so that it is free the next time too.
        return listen(randomInt(20_000, 30_000));
      } catch (error) {
        if (!(error instanceof PortInUse)) throw error;
      }
    }
  }

  function writeOut(): void {
    const source = assetFolder("extension");
    for (const name of readdirSync(source))
      writeAtomically(join(extensionFolder(host), name), readFileSync(join(source, name)));
  }

  function close(): void {
    current?.socket.close();
    if (listener) host.ports.delete(listener.port);
    listener?.close();
    listener = code = current = undefined;
  }

  return {
    isPaired: () => pairing() !== undefined,
    isConnected: () => current !== undefined,
    resume() {
      const known = pairing();
      if (!known || listener) return;
      listen(known.port);
      writeOut();
    },
    newCode() {
      writeOut();
      const port = listener?.port ?? listenAnywhere();
      const key = Array.from({ length: 16 }, () => LETTERS[randomInt(LETTERS.length)]).join("");
      code = { key, expires: Date.now() + CODE_MS };
      return `${port}${key.replace(/.{4}/g, "-$&")}`;
    },
    unpair() {
      close();
      rmSync(pairingFile(host), { force: true });
      host.changes.emit("settings");
    },
    link() {
      if (!current) throw new Failure("The Chrome extension is not connected.");
      const { link, peer } = relay(current.socket);
      current.peer = peer;
      return link;
    },
    close,
  };
}
