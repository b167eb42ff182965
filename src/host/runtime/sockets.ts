import { errorCode } from "../failure.ts";
import { isBun, type Listener, PortInUse, serve } from "./runtime.ts";

declare const Deno: { upgradeWebSocket(request: Request): { socket: WebSocket; response: Response } };

const MOST_MESSAGE_BYTES = 256 * 2 ** 20;

export interface Socket {
  send(text: string): void;
  close(): void;
}

export interface Peer {
  onMessage(text: string): void;
  onClose(): void;
}

/** Takes WebSockets on loopback. `accept` sees a request's headers, and gives what handles it or refuses it. */
export function serveSockets(
  port: number,
  accept: (headers: Headers) => ((socket: Socket) => Peer) | undefined,
): Listener {
  const refusal = (): Response => new Response("Forbidden", { status: 403 });
  const handlerFor = ({ headers }: Request): ReturnType<typeof accept> =>
    headers.get("upgrade")?.toLowerCase() === "websocket" ? accept(headers) : undefined;
  if (!isBun) {
    return serve(port, (request) => {
      const handler = handlerFor(request);
      if (!handler) return refusal();
      const { socket, response } = Deno.upgradeWebSocket(request);
      socket.onopen = () => {
        const send = (text: string): unknown => socket.readyState === WebSocket.OPEN && socket.send(text);
        const peer = handler({ send, close: () => socket.close() });
        socket.onmessage = ({ data }) => peer.onMessage(String(data));
        socket.onclose = peer.onClose;
      };
      return response;
    });
  }
  try {
    const server = Bun.serve<{ handler: (socket: Socket) => Peer; peer?: Peer }>({
      hostname: "127.0.0.1",
      port,
      fetch(request, server) {
        const handler = handlerFor(request);
        return handler && server.upgrade(request, { data: { handler } }) ? undefined : refusal();
      },
      websocket: {
        maxPayloadLength: MOST_MESSAGE_BYTES,
        backpressureLimit: MOST_MESSAGE_BYTES,
        open(socket) {
          socket.data.peer = socket.data.handler({
            send: (text) => void socket.send(text),
            close: () => socket.close(),
          });
        },
        message: (socket, text) => socket.data.peer?.onMessage(String(text)),
        close: (socket) => socket.data.peer?.onClose(),
      },
    });
    return { port: server.port ?? port, close: () => void server.stop(true) };
  } catch (error) {
    throw errorCode(error) === "EADDRINUSE" ? new PortInUse(`Port ${port} is in use.`) : error;
  }
}
