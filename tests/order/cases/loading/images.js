// An image loads once its attributes are all set, from the cache the second time, and only then has a size.
const describe = (image) => `${image.complete} ${image.naturalWidth}x${image.naturalHeight}`;
function load(src) {
  const image = Object.assign(new Image(), { src: "assets/never-requested.png" }, { src });
  console.log("set", describe(image));
  return new Promise((resolve) => (image.onload = image.onerror = resolve)).then(({ type }) => {
    console.log(type, describe(image));
    return image.decode().then(() => console.log("decoded"), (error) => console.log(error.name));
  });
}
addEventListener("load", async () => {
  await load("assets/square.svg");
  await load("assets/square.svg");
  await load("data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7");
  await load("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 20'/>");
  await load("assets/green.css");
  await load("assets/missing.png");
  await load("");
  console.log(new Image(3, 4).outerHTML, new Image() instanceof HTMLImageElement);
});
