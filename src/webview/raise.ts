import { dlopen, type Pointer } from "bun:ffi";

const SW_RESTORE = 9;

/** Brings the native window to the front, for which the webview library has no call. */
export function raise(window: Pointer): void {
  if (process.platform === "win32") {
    const { symbols } = dlopen("user32.dll", {
      IsIconic: { args: ["ptr"], returns: "i32" },
      ShowWindow: { args: ["ptr", "i32"] },
      SetForegroundWindow: { args: ["ptr"] },
    });
    if (symbols.IsIconic(window)) symbols.ShowWindow(window, SW_RESTORE);
    symbols.SetForegroundWindow(window);
  } else if (process.platform === "darwin") {
    const { symbols } = dlopen("libobjc.A.dylib", {
      sel_registerName: { args: ["ptr"], returns: "ptr" },
      objc_msgSend: { args: ["ptr", "ptr", "ptr"] },
    });
    for (const message of ["deminiaturize:", "makeKeyAndOrderFront:", "orderFrontRegardless"])
      symbols.objc_msgSend(window, symbols.sel_registerName(Buffer.from(`${message}\0`)), null);
  } else {
    dlopen("libgtk-4.so.1", { gtk_window_present: { args: ["ptr"] } }).symbols.gtk_window_present(window);
  }
}
