import { startBackground } from "./background.ts";
import { startBoard } from "./board.ts";
import { startExtension } from "./extension.ts";
import { startMcp } from "./mcp.ts";
import { startNotifications } from "./notifications.ts";
import { startPhone } from "./phone.ts";
import { startSchedules } from "./schedules.ts";
import type { Service } from "./service.ts";
import { startUpkeep } from "./upkeep.ts";

export const services: Service[] = [
  startUpkeep,
  startMcp,
  startBoard,
  startBackground,
  startExtension,
  startSchedules,
  startPhone,
  startNotifications,
];
