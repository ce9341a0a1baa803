export const base = "/api";
export const limits = { most: 3, tags: ["a"] };

export function load(id: number): string {
  return `real ${id}`;
}

export const loadTwice = (id: number) => [load(id), load(id)];

export class Client {
  send() {
    return "sent";
  }
}

export default () => "default";
