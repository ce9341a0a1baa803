onload = () =>
  setTimeout(async () => {
    const probe = (e) => {
      const t = document.timeline.currentTime;
      requestAnimationFrame((u) => console.log(e.type + " " + (Math.abs(t - u) < 1 ? "same frame" : "next frame")));
    };
    const on = (t) => addEventListener(t, probe, { once: true, capture: true });
    const s = document.body.style;
    on("transitionstart");
    on("transitionend");
    s.width = "1px";
    s.transition = "width 150ms";
    document.body.offsetWidth;
    s.width = "9px";
  }, 50);
