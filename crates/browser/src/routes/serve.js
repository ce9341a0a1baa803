// Runs beside the user's routes, in a page of its own. routes.rs is the other side.

/**
 * @param {(request: Request) => Response | undefined | Promise<Response | undefined>} handle
 */
export async function serve(handle) {
  if (typeof handle !== "function") throw new TypeError("the routes' default export is not a function");
  /** @type {{ head?: object, body?: ArrayBuffer }} */
  let answer = {};
  for (;;) {
    // One call hands over the last answer and waits for the next request, so the two pages never run at once.
    const query = encodeURIComponent(JSON.stringify(answer.head ?? null));
    const next = await fetch(`/next?${query}`, { method: "POST", body: answer.body });
    const { url, method, headers } = JSON.parse(next.headers.get("request") ?? "");
    const body = await next.arrayBuffer();
    const request = new Request(url, { method, body: body.byteLength ? body : null });
    // A request's own headers would drop those that only a browser may set, such as `Cookie`.
    Object.defineProperty(request, "headers", { value: new Headers(headers) });
    const started = performance.now();
    try {
      const response = (await handle(request)) ?? null;
      if (response !== null && !(response instanceof Response)) {
        throw new TypeError(`the routes gave neither a Response nor undefined for ${url}`);
      }
      const ms = Math.floor(performance.now() - started);
      const head = response && { status: response.status, headers: [...response.headers], ms };
      answer = head ? { head, body: await response.arrayBuffer() } : {};
    } catch (error) {
      reportError(error);
      answer = { head: { status: 500, headers: [], ms: 0 } };
    }
  }
}
