onload = () =>
  setTimeout(async () => {
    const probe = (e) => {
      const t = document.timeline.currentTime;
      requestAnimationFrame((u) => console.log(e.type + " " + (Math.abs(t - u) < 1 ? "same frame" : "next frame")));
    };
    const on = (t) => addEventListener(t, probe, { once: true, capture: true });
    const s = document.body.style;
    on("animationstart");
    on("animationiteration");
    document.body.innerHTML = "<style>@keyframes k{to{width:9px}} p{animation:k 120ms 2}</style><p></p>";
  }, 50);
