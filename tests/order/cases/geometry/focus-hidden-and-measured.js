onload = () =>
  setTimeout(async () => {
    document.body.innerHTML = "<input id=a>";
    a.focus();
    a.onblur = () => console.log("blur");
    await new Promise((r) => setTimeout(r, 100));
    await new Promise(requestAnimationFrame);
    setTimeout(() => {
      setTimeout(() => console.log("t1"));
      a.style.display = "none";
      a.offsetTop;
      setTimeout(() => console.log("t2"));
    });
  }, 50);
