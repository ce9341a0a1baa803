// Which pairs a comparator is shown, and so what an inconsistent one does, for short arrays.
const lists = [[2, 1], [1, 2, 3], [3, 2, 1], [3, 1, 2], [5, 4, 4, 1, 9, 0, 7], [1, 2, 3, 4, 0, 5, 6, 7, 8, 9, 2]];
for (const length of [12, 14, 15, 16, 33, 63]) lists.push(Array.from({ length }, (_, i) => (i * 37) % 23));
for (const list of lists) {
  const pairs = [];
  list.sort((a, b) => (pairs.push(`${a}:${b}`), a - b));
  console.log(list.length, pairs.length, pairs.slice(0, 24).join());
}
for (const compare of [() => -1, () => 1, () => NaN, (a, b) => a > b, (a, b) => (a.at(0) > b.at(0) ? 1 : -1)]) {
  console.log(["b1", "a1", "b2", "c1", "a2"].sort(compare).join());
}
