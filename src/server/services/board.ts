import type { Service } from "./service.ts";

export const startBoard: Service = () => () => {};
