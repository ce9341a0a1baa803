// Splitting long work
async function work() {
  for (const part of [1, 2, 3]) {
    const end = Date.now() + 20;
    while (Date.now() < end);
    console.log("part", part);
    await new Promise((resolve) => setTimeout(resolve, 0));
  }
}
setTimeout(() => console.log("another task gets in"), 0);
work();
