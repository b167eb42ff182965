import type { Service } from "./service.ts";

export const startExtension: Service = () => () => {};
