import type { Reply, Status, Wish } from "./background.ts";

const WORDS: Record<Status, string> = {
  unpaired: "In Mori, open Settings, then Web and browser, and get a pairing code.",
  waiting: "Paired. Waiting for Mori to start.",
  connected: "Connected. Mori works only in the tabs of its green group.",
};

const part = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

async function wish(wanted: Wish): Promise<void> {
  const { status, error = "" }: Reply = await chrome.runtime.sendMessage(wanted);
  part("status").textContent = WORDS[status];
  part("error").textContent = error;
  part("pair").hidden = status === "connected";
  part("unpair").hidden = status === "unpaired";
}

part("pair").onsubmit = (event) => {
  event.preventDefault();
  void wish({ kind: "pair", code: part<HTMLInputElement>("code").value });
};
part("unpair").onclick = () => wish({ kind: "unpair" });
void wish({ kind: "status" });
