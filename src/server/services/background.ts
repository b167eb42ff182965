import type { Service } from "./service.ts";

export const startBackground: Service = () => () => {};
