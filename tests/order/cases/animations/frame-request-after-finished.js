onload = () =>
  setTimeout(async () => {
    const a = document.body.animate({ width: ["1px", "5px"] }, 60);
    a.onfinish = () => console.log("event");
    await a.finished;
    console.log("promise");
    const t = document.timeline.currentTime;
    requestAnimationFrame((u) => console.log("raf same " + (Math.abs(t - u) < 1)));
    setTimeout(() => console.log("timer"));
  }, 50);
