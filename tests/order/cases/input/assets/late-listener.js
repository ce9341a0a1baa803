go.addEventListener("click", () => console.log("late listener"));
