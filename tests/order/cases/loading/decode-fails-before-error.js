onload = () =>
  setTimeout(async () => {
    const i = new Image();
    i.src = "assets/missing.png";
    i.onerror = () => console.log("error");
    i.decode().catch(() => console.log("rejected"));
  }, 50);
