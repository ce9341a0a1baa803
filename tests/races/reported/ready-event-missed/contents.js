start(() => {
  const headings = [...document.querySelectorAll("h2")].map((heading) => heading.textContent);
  document.querySelector("#contents").textContent = headings.join(", ");
});
