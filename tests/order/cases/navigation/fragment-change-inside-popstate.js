onload = () =>
  setTimeout(async () => {
    onpopstate = (e) => console.log("pop " + location.hash);
    onhashchange = (e) => console.log("hash " + e.newURL.split("#")[1]);
    history.pushState(0, "", "#a");
    history.pushState(0, "", "#b");
    history.pushState(0, "", "#c");
    history.back();
    await new Promise((r) => addEventListener("popstate", r, { once: true }));
    console.log("awaited");
    location.replace("#z");
    console.log("replaced");
  }, 50);
