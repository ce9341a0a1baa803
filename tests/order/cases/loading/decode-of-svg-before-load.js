onload = () =>
  setTimeout(async () => {
    const i = new Image();
    i.src = "assets/square.svg";
    i.onload = () => {
      console.log("load");
      queueMicrotask(() => console.log("micro"));
    };
    await i.decode();
    console.log("decoded " + i.complete);
    const j = new Image();
    j.onload = () => console.log("second load");
    j.src = i.src;
    console.log(j.complete);
  }, 50);
