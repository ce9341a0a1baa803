onload = () =>
  setTimeout(async () => {
    let done;
    (function f() {
      if (!done) requestAnimationFrame(f);
      else console.log("loop");
    })();
    document.body.animate({ width: ["1px", "5px"] }, 60).onfinish = () => {
      done = true;
      console.log("event");
      requestAnimationFrame(() => console.log("raf"));
      setTimeout(() => console.log("timer"));
    };
  }, 50);
