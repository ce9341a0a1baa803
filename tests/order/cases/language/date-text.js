// Dates as text, in whatever time zone the run has.
const date = new Date(2024, 0, 2, 3, 4, 5);
console.log(date.toString().replace(/[+-]\d{4} \(.+\)$/, " and a zone"));
console.log(date.toTimeString().replace(/[+-]\d{4} \(.+\)$/, " and a zone"));
console.log(date.toDateString(), Date.parse(date.toString()) === date.getTime());
console.log(new Date("2024-01-02T03:04:05").getHours(), new Date("2024-01-02").toISOString());
for (const text of ["Jan 2, 2024 3:04 PM", "1/2/2024", "2024/01/02 15:04", "2024-01-02 15:04:05", "2 January 2024", "2024-1-2", "soon"]) {
  const parsed = new Date(text);
  console.log(text, "=", parsed.toDateString(), parsed.getHours());
}
