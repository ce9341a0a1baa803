// Rows, cells and sections are made and found in the order in which a table shows them.
const table = document.createElement("table");
const { rows } = table;
table.insertRow().insertCell().id = "body";
table.createTFoot().insertRow().insertCell(0).id = "foot";
table.createTBody().insertRow(-1).insertCell().id = "second";
table.createTHead().insertRow().insertCell().id = "head";
table.createCaption().textContent = "caption";
table.insertRow(1);
console.log(table.innerHTML);
console.log([...rows].map((row) => `${row.rowIndex}/${row.sectionRowIndex}/${row.cells[0]?.id}`).join());
console.log(rows === table.rows, table.tBodies.length, table.createTHead() === table.tHead, rows[0].cells[0].cellIndex);
for (const action of [
  () => table.insertRow(9), () => table.deleteRow(5), () => rows[0].insertCell(-2), () => rows[1].deleteCell(-1),
  () => (table.tHead = document.createElement("tbody")), () => (table.caption = document.body),
]) {
  try { action(); console.log("fine"); } catch (error) { console.log(error.name); }
}
table.deleteRow(-1);
table.tBodies[0].deleteRow(0);
table.deleteCaption();
table.tHead = null;
console.log(table.innerHTML, document.createElement("tr").rowIndex);
document.body.innerHTML = `<form name=f></form><img><a href=x></a><a name=n></a><area href=y><embed>`;
console.log(["forms", "images", "links", "anchors", "embeds", "scripts"].map((name) => document[name].length).join());
