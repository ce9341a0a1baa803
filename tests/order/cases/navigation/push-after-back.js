onload = () =>
  setTimeout(async () => {
    history.pushState(0, "", "#a");
    history.pushState(0, "", "#b");
    onpopstate = () => console.log("pop " + location.hash);
    history.back();
    history.pushState(0, "", "#c");
    setTimeout(() => {
      console.log("end " + location.hash);
      history.forward();
    }, 250);
  }, 50);
