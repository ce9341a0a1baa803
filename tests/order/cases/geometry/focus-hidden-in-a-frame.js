onload = () =>
  setTimeout(async () => {
    document.body.innerHTML = "<input id=a>";
    a.focus();
    a.onblur = () => console.log("blur");
    await new Promise((r) => setTimeout(r, 100));
    await new Promise(requestAnimationFrame);
    a.style.visibility = "hidden";
    setTimeout(() => console.log("timer"));
  }, 50);
