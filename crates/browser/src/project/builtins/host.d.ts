/** The renderer's side is web/src/html/scripting/bundler/host.rs. Modules are named by their URLs. */
declare module "loopglass:host" {
  /** Throws if there is no such module. */
  export function resolve(specifier: string, referrer: string): string;
  /** `undefined` for what is not a file of the site. Throws if the file cannot be imported. */
  export function describe(url: string): { isPackage: boolean; path: string } | undefined;
  /** The body of an ES module as a function. `null` for CommonJS. */
  export function instantiate(url: string): ((context: object) => Promise<void>) | null;
  /** As the standard's module, which no mock reaches into. */
  function _import(url: string): Promise<any>;
  export { _import as import };
  /** The same, for a graph without top-level `await`. */
  export function importNow(url: string): any;
  /** Resolves in a task that stands for the module's arrival. */
  export function waitFor(url: string): Promise<void>;
  export function createRequire(referrer: string): NodeJS.Require;
  /** The script of each frame on the stack, innermost first. */
  export function callers(): string[];
  export function glob(referrer: string, patterns: string[]): string[];
  /** A file's bytes or a folder's names. `undefined` if it is missing or may not be read. */
  export function read(path: string): Uint8Array | string[] | undefined;
  /** Blocks until the browser process has the nth piece of work for this helper. */
  export function work(count: number): Uint8Array;
  export function setImmediate(callback: () => void): void;
  /** What promise reactions, and in tests tasks, inherit from the code that asks for them. */
  export function asyncContext(): unknown;
  /** Returns the one that it replaces. */
  export function setAsyncContext(context: unknown): unknown;
  /** A variant of the engine's `Class`, which no prototype can change. */
  export function kindOf(value: unknown): string;
}

declare module "loopglass:*";
