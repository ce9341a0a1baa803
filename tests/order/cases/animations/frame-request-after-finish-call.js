onload = () =>
  setTimeout(async () => {
    const a = document.body.animate({ width: ["1px", "5px"] }, 6000);
    await a.ready;
    a.onfinish = () => {
      console.log("event");
      requestAnimationFrame(() => console.log("raf"));
      setTimeout(() => console.log("timer"));
    };
    setTimeout(() => console.log("t0"));
    a.finish();
  }, 50);
