onload = () =>
  setTimeout(async () => {
    const probe = (e) => {
      const t = document.timeline.currentTime;
      requestAnimationFrame((u) => console.log(e.type + " " + (Math.abs(t - u) < 1 ? "same frame" : "next frame")));
    };
    const on = (t) => addEventListener(t, probe, { once: true, capture: true });
    const s = document.body.style;
    on("scroll");
    on("close");
    s.height = "3000px";
    scrollTo(0, 50);
    setTimeout(() => {
      const d = document.body.appendChild(document.createElement("dialog"));
      d.show();
      d.close();
    }, 150);
  }, 50);
