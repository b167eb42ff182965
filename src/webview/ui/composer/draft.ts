// What is being written in a pane, which outlives a reload and a visit to another conversation.
import { createEffect, createSignal, untrack } from "solid-js";
import { api, attempt } from "../kit/index.ts";

export interface Draft {
  text(): string;
  write(text: string): void;
  /** Paths. */
  attachments(): string[];
  /** The files that are still on their way. */
  uploading(): File[];
  attach(files: File[]): void;
  attachPath(path: string): void;
  detach(path: string): void;
  clear(): void;
  /** Puts back a message that could not be sent, before whatever was typed since. */
  restore(message: Message): void;
}

export interface Message {
  text: string;
  attachments?: string[];
}

const MOST_MEGABYTES = 100;

export function createDraft(session: () => string): Draft {
  const keyOf = (): string => `mori.draft.${session()}`;
  let key = untrack(keyOf);
  const kept: Partial<Message> = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const [text, setText] = createSignal(kept.text ?? "");
  const [attachments, setAttachments] = createSignal(kept.attachments ?? []);
  const [uploading, setUploading] = createSignal<File[]>([]);

  createEffect(
    () => [keyOf(), { text: text(), attachments: attachments() }] as const,
    ([now, message]) => {
      sessionStorage.removeItem(key);
      key = now;
      try {
        if (message.text || message.attachments.length > 0) sessionStorage.setItem(key, JSON.stringify(message));
      } catch {
        // Too long to keep across a reload, but it is still in the field.
      }
    },
  );

  async function upload(file: File): Promise<void> {
    if (file.size > MOST_MEGABYTES * 2 ** 20)
      throw new Error(`${file.name} is over ${MOST_MEGABYTES} MB. Tell Mori where it is instead.`);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, make it the working folder instead.`);
    });
    const { path } = await api<{ path: string }>(
      "POST",
      `/attachments?name=${encodeURIComponent(file.name)}`,
      new Blob([bytes]),
    );
    attachPath(path);
  }

  function attachPath(path: string): void {
    setAttachments((all) => [...new Set([...all, path])]);
  }

  async function attach(files: File[]): Promise<void> {
    setUploading((all) => [...all, ...files]);
    for (const file of files) {
      await attempt(() => upload(file));
      setUploading((all) => all.filter((other) => other !== file));
    }
  }

  return {
    text,
    attachments,
    uploading,
    attach,
    attachPath,
    write: setText,
    detach: (path) => setAttachments((all) => all.filter((other) => other !== path)),
    clear() {
      setText("");
      setAttachments([]);
    },
    restore(message) {
      setText((since) => [message.text, since].filter(Boolean).join("\n"));
      setAttachments((since) => [...(message.attachments ?? []), ...since]);
    },
  };
}
