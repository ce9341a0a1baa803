afterEach(() => vi.restoreAllMocks());

test("the page is empty, loaded and at Vitest's address", () => {
  expect(location.href).toBe("http://localhost:3000/");
  expect(document.documentElement.outerHTML).toBe("<html><head></head><body></body></html>");
  expect([document.readyState, global === window]).toEqual(["complete", true]);
});

test("a link or a form does not leave it", async () => {
  document.body.innerHTML = `<a href="/away"></a><form action="/away"></form>`;
  document.querySelector("a").click();
  document.querySelector("form").submit();
  await new Promise((resolve) => setTimeout(resolve, 50));
  history.pushState(null, "", "/here");
  expect(location.pathname).toBe("/here");
});

test("location can be replaced", () => {
  const original = window.location;
  delete window.location;
  window.location = { ...original, assign: vi.fn() };
  location.assign("/next");
  expect([location.assign.mock.calls, location.host]).toEqual([[["/next"]], "localhost:3000"]);
  window.location = original;
});

test("globals can be assigned, defined and spied on", () => {
  const getItem = vi.spyOn(Storage.prototype, "getItem").mockReturnValue("spied");
  expect([localStorage.getItem("key"), getItem.mock.calls]).toEqual(["spied", [["key"]]]);
  Object.defineProperty(window, "localStorage", { value: { length: 9 } });
  window.matchMedia = () => ({ matches: "yes" });
  global.ResizeObserver = class Stub {};
  Object.assign(navigator, { clipboard: { text: "copied" } });
  vi.spyOn(navigator, "language", "get").mockReturnValue("fr");
  vi.spyOn(HTMLElement.prototype, "tabIndex", "get").mockReturnValue(33);
  expect([localStorage.length, matchMedia("").matches, ResizeObserver.name]).toEqual([9, "yes", "Stub"]);
  expect([navigator.clipboard.text, navigator.language, document.body.tabIndex]).toEqual(["copied", "fr", 33]);
});

test("a listener for error takes the error over", () => {
  const listener = vi.fn();
  window.addEventListener("error", listener);
  document.body.addEventListener("click", () => JSON.parse(""), { once: true });
  document.body.click();
  window.removeEventListener("error", listener);
  expect(listener).toHaveBeenCalledOnce();
});

test("Node's ways to wait are there", async () => {
  await new Promise(setImmediate);
  await new Promise(process.nextTick);
  console.assert(false, "only prints");
  expect(Buffer.from("hi").toString("base64")).toBe("aGk=");
});

test("media and canvases can be spied on", () => {
  const play = vi.spyOn(HTMLMediaElement.prototype, "play").mockImplementation(() => {});
  vi.spyOn(HTMLCanvasElement.prototype, "getContext").mockReturnValue("context");
  const audio = new Audio("beep.mp3");
  audio.volume = 0.5;
  audio.play();
  expect([audio.src, audio.volume, audio.paused]).toEqual([new URL("beep.mp3", location).href, 0.5, true]);
  expect([play.mock.contexts, document.createElement("canvas").getContext("2d")]).toEqual([[audio], "context"]);
});

test("AsyncLocalStorage follows promises and timers", async () => {
  const storage = new (await import("node:async_hooks")).AsyncLocalStorage();
  const later = async (ms) => {
    await null;
    return new Promise((resolve) => setTimeout(() => resolve(storage.getStore()), ms));
  };
  const stores = await Promise.all([storage.run("a", later, 9), storage.run("b", later, 1), later(5)]);
  expect([...stores, storage.getStore()]).toEqual(["a", "b", undefined, undefined]);
});

test("elements load nothing", async () => {
  const listener = vi.fn();
  for (const tag of ["img", "script", "link"]) {
    const attributes = { src: "/file", href: "/file", rel: "stylesheet", onload: listener, onerror: listener };
    document.body.append(Object.assign(document.createElement(tag), attributes));
  }
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(listener).not.toHaveBeenCalled();
});

test("styles stay as written, and offsets as assigned", () => {
  document.body.innerHTML = `<p style="margin: 1rem; font-weight: bold; width: 50%; color: red"></p>`;
  const element = document.querySelector("p");
  expect(element).toHaveStyle({ margin: "1rem", fontWeight: "bold", width: "50%", color: "rgb(255, 0, 0)" });
  element.scrollTop = 100;
  expect([element.scrollTop, element.scrollLeft]).toEqual([100, 0]);
});
