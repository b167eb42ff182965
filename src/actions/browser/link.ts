/** A message of the Chrome DevTools Protocol: a command, its answer, or an event. */
export interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: { message: string };
}

export interface Transport {
  send(message: Message): void;
  close(): void;
  onmessage?(message: Message): void;
  onclose?(reason?: string): void;
}

/** A way to a browser: Mori's own, or the user's through the extension. The driver is the same. */
export interface Link {
  transport: Transport;
  /** Mori started it, so its files are within reach and its settings are Mori's to choose. */
  own: boolean;
  /** The person can see it. */
  visible: boolean;
  /** Something that the first result should say. */
  note?: string;
  /** The browser's last words, when it has ended. */
  complaint?(): string | undefined;
  end(): Promise<void>;
}
