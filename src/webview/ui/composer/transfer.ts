// Files that are dropped or pasted. WebKitGTK hides them from the page, so in its window they are found another way.
import { nativeWindow } from "../api/native.ts";
import { attempt } from "../kit/index.ts";
import type { Draft } from "./draft.ts";

export function mayHoldFiles({ types }: DataTransfer): boolean {
  return types.includes("Files") || (nativeWindow !== undefined && types.includes("text/uri-list"));
}

/** Says whether there was anything to attach. */
export function attachFrom(transfer: DataTransfer, draft: Draft): boolean {
  if (transfer.files.length > 0) {
    draft.attach([...transfer.files]);
    return true;
  }
  // All that shows of a file is its address, as the text of a link that leads nowhere.
  const markup = nativeWindow ? transfer.getData("text/html").replace(/ style="[^"]*"/g, "") : "";
  const address = /^<a>(file:\/\/\/[^<]*)<\/a>$/.exec(markup)?.[1];
  if (address) draft.attachPath(decodeURIComponent(address.slice("file://".length).replaceAll("&amp;", "&")));
  return address !== undefined;
}

export function pasteInto(draft: Draft, event: ClipboardEvent): void {
  const transfer = event.clipboardData;
  // Cells or words copied from an Office program come with a picture of themselves.
  if (!transfer || (transfer.types.includes("text/plain") && transfer.types.includes("text/html"))) return;
  if (attachFrom(transfer, draft)) event.preventDefault();
  else if (nativeWindow && !transfer.types.includes("text/plain")) void attempt(() => pastePicture(draft));
}

async function pastePicture(draft: Draft): Promise<void> {
  const item = (await navigator.clipboard.read()).find(({ types }) => types.includes("image/png"));
  if (item) draft.attach([new File([await item.getType("image/png")], "image.png")]);
}
