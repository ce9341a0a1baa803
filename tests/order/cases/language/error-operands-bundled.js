// The expressions that errors quote in the kind of code that bundlers write, and rarer wording.
function report(...attempts) {
  for (const attempt of attempts) {
    try {
      attempt();
      console.log("no error");
    } catch (error) {
      console.log(`${error.name}: ${error.message}`);
    }
  }
}

const app = { list: [1], user: {} };
let nothing;
report(
  () => (0, app.user.save)(),
  function (a, b) { var c = 1, d = 2; c(d); },
  function (a, b) { var c = app, d = 2; a = 0; c[d + 1](); },
  () => [1, "a"].shuffle(),
  () => new Map().put(),
  () => app.user.save?.().x.y ?? app.list?.[0](),
  () => new app.user.Model(...app.list),
  () => nothing`text`,
  () => { const { user: { profile: { name } } } = app; },
  () => { const { first, ...rest } = nothing; },
  () => { const {} = nothing; },
  () => { const [[inner]] = app.list; },
  () => [...nothing],
  () => { for (const item of 1); },
  () => nothing.count++,
  () => nothing[app.list[0]]++,
  () => nothing[Symbol("tag")],
  () => { class Child extends nothing {} },
  () => { let text = "ab"; for (;;) text += text; },
  () => Promise(),
  () => new Symbol(),
  () => { "use strict"; "text".size = 1; },
  () => (1).toExponential(101),
  () => new WeakSet().add(1),
  () => new DataView(new ArrayBuffer(1)).getInt32(0),
  () => { const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); proxy.a; },
  () => { const steps = (function* () { steps.next(); })(); steps.next(); },
  () => new (class extends Object { constructor() { super(); super(); } })(),
  () => Object.setPrototypeOf(app, Object.create(app)),
  () => [1].sort(1),
  () => eval("let twice; let twice;"),
  () => eval("1 +"),
  () => eval("1 + )"),
);
