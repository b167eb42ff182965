import type { Action } from "./action.ts";
import { boardActions } from "./board/index.ts";
import { browserActions } from "./browser/index.ts";
import { desktopActions } from "./desktop/index.ts";
import { documentActions } from "./documents/index.ts";
import { queryActions } from "./documents/query/index.ts";
import { moreFileActions } from "./files/duplicates.ts";
import { messagingActions } from "./messaging/index.ts";
import { scheduleActions } from "./schedules/index.ts";
import { moreWebActions } from "./web/index.ts";

/** Built-in actions that the model finds by search, so that each request does not pay for them. */
export const bulkyActions: Action[] = [
  ...moreFileActions,
  ...documentActions,
  ...queryActions,
  ...moreWebActions,
  ...browserActions,
  ...desktopActions,
  ...messagingActions,
  ...scheduleActions,
  ...boardActions,
];
