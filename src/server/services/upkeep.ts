import type { Service } from "./service.ts";

export const startUpkeep: Service = () => () => {};
