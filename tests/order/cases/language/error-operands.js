// Errors that quote the expression or the value at fault.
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

const app = { list: [1], user: {}, make: () => ({}) };
const key = "name";
const arrow = () => {};
let nothing;
class Widget {
  #hidden;
  draw() { this.paint(); }
  hide() { this.#hidden(); }
}
report(
  () => nothing(),
  (callback) => callback(1, 2),
  () => { const local = 1; local(); },
  () => app.user.save(key ? 1 : 2, nothing ?? arrow()),
  () => app.list[0](),
  () => app[key](),
  () => app["user"](),
  () => app.list.length(),
  () => app.make().run(),
  () => app.make()(),
  () => app?.user?.save(),
  () => app.user.save(...app.list),
  () => nothing(...app.list),
  () => "text".shout(),
  () => ({}).run(),
  () => { for (const item of app.list) item.run(); },
  () => new Widget().draw(),
  () => new Widget().hide(),
  () => new arrow(),
  () => new nothing(1),
  () => new app.user.Model(),
  () => app.list.map(),
  () => app.list.map(1),
  () => app.list.map("text"),
  () => app.list.map({}),
  () => app.list.map(null),
  () => new Promise(),
  () => { for (const item of app.user); },
  () => { for (const item of nothing); },
  () => { for (const item of app.make()); },
  () => [...app],
  () => { const [first] = app; },
  () => { const [first] = nothing; },
  () => (([first]) => first)(),
  () => new Set(1),
  () => new Map({}),
  () => Array.from(nothing),
  () => { const { name } = nothing; },
  () => { const { name } = app.user.profile; },
  () => { const { name } = arrow(); },
  () => (({ name }) => name)(),
  () => (({ name }) => name)(null),
);
(async () => {
  for await (const item of app);
})().catch((error) => console.log(`${error}`));
