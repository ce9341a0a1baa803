// The mocker that Vitest's `vi.mock` and its kin call. https://vitest.dev/api/vi#mock-modules

const host = require("loopglass:host");
const { hooks, load, loadActual, urls, waitsFor } = require("loopglass:modules");

const ROOT = "http://localhost/";

/**
 * @typedef {object} Mock
 * @property {string} specifier
 * @property {string} url
 * @property {string} caller The file that registered it.
 * @property {string} hint What Vitest took that file to be.
 * @property {Function | { spy?: boolean }} [recipe]
 * @property {Promise<any>} [promise]
 * @property {Set<unknown>} [imports] While it is being made.
 */

/** @type {Map<string, Mock>} */
const mocks = new Map();
/** @type {Set<Mock>} */
const beingMade = new Set();

/** Vitest looks for this file in the text of a stack, which it cannot read here. */
const findCaller = () => host.callers().find((url) => urls.has(url)) ?? ROOT;

const isPath = (/** @type {string} */ specifier) => /^\.{0,2}\//.test(specifier);

/** @type {(specifier: string, referrer: string) => string} A module need not exist to be mocked. */
function identify(specifier, referrer) {
  try {
    return host.resolve(specifier, referrer);
  } catch {
    return isPath(specifier) ? new URL(specifier, referrer).href : specifier;
  }
}

/**
 * Vitest's own automocking.
 * @param {object} object
 * @param {"automock" | "autospy"} type
 */
function mockObject(object, type) {
  const packages = ["mocker", "spy"].map((name) => identify(`vitest > @vitest/${name}`, ROOT));
  if (packages[0].startsWith("vitest >")) {
    throw new Error("A mock with no factory and no file in __mocks__ needs Vitest 2.1 or later in loopglass");
  }
  const [{ mockObject }, { spyOn, createMockInstance }] = packages.map((url) => host.importNow(url));
  const globalConstructors = { Object, Function, RegExp, Array, Map };
  return mockObject({ type, globalConstructors, spyOn, createMockInstance }, object, {});
}

/** @param {Mock} mock The file in a `__mocks__` folder, if there is one. */
function findRedirect({ specifier, url }) {
  const isOwn = url.startsWith(ROOT) && !url.includes("/node_modules/");
  const [name, base] = isOwn
    ? [decodeURIComponent(new URL(url).pathname.replace(/.*\//, "")), url]
    : [specifier.replace(/^node:/, ""), ROOT];
  try {
    return host.resolve(`./__mocks__/${name}`, base);
  } catch {
    return undefined;
  }
}

/** @type {(mock: Mock, exports: any) => object} */
function guard({ specifier }, exports) {
  if (typeof exports !== "object" || exports === null || Array.isArray(exports)) {
    throw new TypeError(
      `[vitest] The factory of vi.mock("${specifier}") must return an object. A default export goes under "default".`,
    );
  }
  return new Proxy(exports, {
    get(target, name) {
      if (name in target || typeof name === "symbol" || name === "then" || name === "__esModule") return target[name];
      throw new Error(
        `[vitest] No "${name}" export is defined on the "${specifier}" mock. Return it from the factory, ` +
          "or spread what importOriginal() gives.",
      );
    },
  });
}

/** @param {Mock} mock */
async function make(mock) {
  const { recipe, url, specifier } = mock;
  beingMade.add(mock);
  mock.imports = new Set();
  try {
    if (typeof recipe !== "function") {
      const redirect = !recipe?.spy && findRedirect(mock);
      if (redirect) return await load(redirect, mock);
      return mockObject(await loadActual(url, mock), recipe?.spy ? "autospy" : "automock");
    }
    let exports;
    try {
      exports = await recipe();
    } catch (cause) {
      const advice = "vi.mock runs before the rest of its file, so its factory can use only what vi.hoisted made";
      throw new Error(`[vitest] The factory of vi.mock("${specifier}") threw ${cause}. ${advice}.`, { cause });
    }
    return guard(mock, exports);
  } finally {
    beingMade.delete(mock);
    mock.imports = undefined;
  }
}

/** @type {(url: string, importer?: any) => Promise<any> | undefined} */
hooks.replace = (url, importer) => {
  const mock = mocks.get(url);
  // What a mock is made from gets the real module.
  if (!mock || waitsFor(mock, importer)) return undefined;
  importer?.imports?.add(mock);
  return (mock.promise ??= make(mock));
};

/** @type {(specifier: string, referrer: string) => string} */
hooks.resolve = (specifier, referrer) => {
  const url = identify(specifier, referrer);
  return mocks.has(url) ? url : host.resolve(specifier, referrer);
};

/** @param {string} referrer */
hooks.factoryIn = (referrer) => [...beingMade].findLast((mock) => mock.caller === referrer);

exports.mocker = {
  /** @type {(specifier: string, hint: string, recipe?: Mock["recipe"]) => void} */
  queueMock(specifier, hint, recipe) {
    const caller = findCaller();
    const url = identify(specifier, caller);
    mocks.set(url, { specifier, url, caller, hint, recipe });
  },
  /** @param {string} specifier */
  queueUnmock: (specifier) => void mocks.delete(identify(specifier, findCaller())),
  /** @type {(specifier: string, hint: string) => Promise<unknown>} */
  async importActual(specifier, hint) {
    const caller = findCaller();
    // For `importOriginal`, which a factory in any file may call.
    const mock = [...beingMade].findLast((mock) => mock.specifier === specifier && mock.hint === hint);
    const url = host.resolve(specifier, mock?.caller ?? caller);
    return loadActual(url, [...beingMade].findLast((mock) => mock.url === url) ?? hooks.factoryIn(caller));
  },
  /** @type {(specifier: string, hint: string) => Promise<unknown>} */
  async importMock(specifier, hint) {
    const caller = findCaller();
    const url = hooks.resolve(specifier, caller);
    return mocks.has(url) ? load(url) : make({ specifier, url, caller, hint });
  },
  /** @type {(object: object, exports?: unknown, type?: unknown) => unknown} */
  mockObject: (object, exports, type = exports) => mockObject(object, type === "autospy" ? type : "automock"),
  getMockContext: () => ({ callstack: null }),
};
