onload = () =>
  setTimeout(() => {
    const t = (name, f) => {
      const i = new Image();
      f(i);
      i.onerror = () => console.log(name + " error");
      i.decode().then(
        () => console.log(name + " ok"),
        () => console.log(name + " rejected"),
      );
    };
    setTimeout(() => console.log("timer"));
    t("none", () => {});
    t("empty", (i) => (i.src = ""));
    t("invalid", (i) => (i.src = "http://["));
    let p = Promise.resolve();
    for (let i = 0; i < 3; i++) p = p.then(() => console.log("t" + i));
  }, 100);
