onload = () =>
  setTimeout(() => {
    onhashchange = () => console.log("hash");
    onpopstate = () => {
      console.log("pop");
      setTimeout(() => console.log("timer from pop"));
    };
    location.hash = "a";
  }, 100);
