import greet, { load } from "./api";

export const name = (id) => `${greet()} ${load(id)}`;
export * from "./api";
