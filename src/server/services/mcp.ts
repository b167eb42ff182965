import type { Service } from "./service.ts";

export const startMcp: Service = () => () => {};
