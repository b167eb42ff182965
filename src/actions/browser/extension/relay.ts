import { copyFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Peer, Socket } from "../../../host/runtime/sockets.ts";
import type { Link, Message, Transport } from "../link.ts";

/** The extension answers as a browser does, so its socket is a transport. Only downloads need help from this side. */
export function relay(socket: Socket): { link: Link; peer: Peer } {
  let downloads = "";
  const transport: Transport = {
    send(message) {
      if (message.method === "Browser.setDownloadBehavior") downloads = String(message.params?.downloadPath);
      socket.send(JSON.stringify(message));
    },
    close: () => socket.close(),
  };

  /** An extension cannot choose where Chrome saves, so the file is fetched from there to pass the gate like any other. */
  async function collect({ guid, filePath }: { guid: string; filePath: string }): Promise<void> {
    const moved = copyFile(filePath, join(downloads, basename(guid))).then(() => rm(filePath));
    const state = await moved.then(
      () => "completed",
      () => "canceled",
    );
    transport.onmessage?.({ method: "Browser.downloadProgress", params: { guid, state } });
  }

  return {
    // On losing the socket the extension lets go of its tabs, and connects again.
    link: { transport, own: false, visible: true, end: async () => socket.close() },
    peer: {
      onMessage(text) {
        const message: Message = JSON.parse(text);
        if (message.method === "Browser.downloadProgress" && message.params?.state === "completed")
          void collect(message.params as { guid: string; filePath: string });
        else if (message.method !== "Mori.stillHere") transport.onmessage?.(message);
      },
      onClose: () => transport.onclose?.("The Chrome extension disconnected."),
    },
  };
}
