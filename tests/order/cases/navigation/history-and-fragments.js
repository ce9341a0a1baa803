// A fragment changes at once and is announced twice; pushState is silent; going back takes a while.
const popped = () => new Promise((resolve) => addEventListener("popstate", () => setTimeout(resolve, 50), { once: true }));
const where = () => `${location.search}${location.hash} ${JSON.stringify(history.state)} of ${history.length}`;
onpopstate = () => console.log("popstate", where());
onhashchange = ({ oldURL, newURL }) => console.log("hashchange", new URL(oldURL).hash, new URL(newURL).hash);
addEventListener("load", () => setTimeout(async () => {
  location.hash = "a";
  location.hash = "#a";
  console.log("set");
  await new Promise((resolve) => setTimeout(resolve, 50));
  history.pushState({ page: 1 }, "", "?one#b");
  history.pushState({ page: 2 }, "", "?two");
  history.replaceState({ page: 3 }, "");
  history.back();
  console.log("asked", where(), history.state === history.state);
  await popped();
  history.go(-2);
  await popped();
  history.forward();
  await popped();
  Object.assign(document.createElement("a"), { href: "#link" }).click();
  console.log("clicked", where());
  try {
    history.pushState(null, "", "https://example.com/");
  } catch (error) {
    console.log(error.name);
  }
}));
