import type { Service } from "./service.ts";

export const startSchedules: Service = () => () => {};
