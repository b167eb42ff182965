/** A page for a start that failed, when there is no engine to serve the real one. */
export function troublePage(message: string): string {
  const text = message.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<body style="margin: 36px; font: 14px/1.55 system-ui, sans-serif; overflow-wrap: anywhere">
<h1 style="font-size: 18px">Mori could not start</h1><p>${text}</p><p>Then close this window and start Mori again.</p>`;
}
