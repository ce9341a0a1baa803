// Each of a loop's labels can be continued.
first: second: for (const row of [1, 2]) {
  block: inner: for (const column of [1, 2]) {
    if (column > row) continue first;
    console.log(row, column);
    if (column === 1) continue block;
    continue second;
  }
}
try {
  eval("block: { for (;;) continue block; }");
} catch (error) {
  console.log(error.name);
}
