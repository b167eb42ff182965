import type { Service } from "./service.ts";

export const startPhone: Service = () => () => {};
