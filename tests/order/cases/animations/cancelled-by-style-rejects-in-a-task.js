onload = () =>
  setTimeout(async () => {
    const d = document.body.appendChild(document.createElement("p"));
    d.style.cssText = "width:10px;transition:width 5s";
    d.offsetWidth;
    for (const t of ["transitionrun", "transitionstart", "transitioncancel"])
      d.addEventListener(t, () => {
        console.log(t);
        queueMicrotask(() => console.log(" micro"));
      });
    d.style.width = "90px";
    await new Promise((r) => d.addEventListener("transitionstart", r));
    requestAnimationFrame(() => console.log("raf"));
    d.getAnimations()[0].finished.catch((e) => console.log(e.name));
    d.hidden = true;
    setTimeout(() => console.log("timer"));
  }, 50);
