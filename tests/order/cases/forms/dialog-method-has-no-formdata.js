onload = () =>
  setTimeout(() => {
    document.body.innerHTML =
      "<dialog open><form method=dialog><input name=a required value=1><output></output><button value=ok>x</button></form></dialog>";
    const f = document.forms[0];
    for (const t of ["submit", "formdata", "reset", "close", "cancel", "invalid", "click", "beforetoggle", "toggle"])
      addEventListener(t, () => console.log(t), true);
    requestAnimationFrame(() => {
      requestAnimationFrame(() => console.log("raf"));
      queueMicrotask(() => console.log("micro"));
      f.reset();
      f.querySelector("button").click();
      setTimeout(() => console.log("timer"));
      console.log("end " + f.parentNode.returnValue);
    });
  }, 100);
