// Each kind of source gives a frame its document, with the parent's origin unless it is a data URL or sandboxed.
async function show(properties) {
  const frame = Object.assign(document.createElement("iframe"), properties);
  await new Promise((resolve) => ((frame.onload = resolve), document.body.append(frame)));
  const shown = frame.contentDocument;
  console.log(shown && `${shown.URL.split(":")[0]} ${shown.contentType} ${shown.baseURI === document.URL} ${shown.body.textContent}`);
  return shown;
}
addEventListener("load", async () => {
  await show({ srcdoc: "from srcdoc" });
  await show({ src: "javascript:'from ' + 'script'" });
  await show({ src: URL.createObjectURL(new Blob(["from a blob"], { type: "text/html" })) });
  await show({ src: URL.createObjectURL(new Blob(["<b>plain"], { type: "text/plain" })) });
  await show({ src: "data:text/html,hidden" });
  await show({ srcdoc: "hidden", sandbox: "allow-scripts" });
  await show({ srcdoc: "<body>not <script>document.write('run')</script>", sandbox: "allow-same-origin" });
  const written = await show({});
  written.write("<script>parent.console.log('written', location.href === parent.location.href)</script>");
  written.close();
});
