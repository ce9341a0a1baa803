// URLs and their parameters stay in step, text survives chunk borders, and blobs survive cloning.
const url = new URL("../b c?z=1&a=%C3%A9#h", "https://example.org/x/y/");
const params = url.searchParams;
params.append("a", "x y");
params.sort();
console.log(url.href);
url.search = "?k=1&k=2&l=3";
for (const [name] of params) if (name === "k") params.delete("k", "1");
console.log(`${params} ${params.keys()} ${URL.canParse("nowhere")} ${URL.parse("nowhere")}`);

const decoder = new TextDecoder();
const bytes = new TextEncoder().encode("\ufeff€\ud800");
console.log(JSON.stringify([decoder.decode(bytes.subarray(0, 4), { stream: true }), decoder.decode(bytes.subarray(4))]));
console.log(JSON.stringify(new TextEncoder().encodeInto("a😀b", new Uint8Array(4))));
console.log(new TextDecoder("latin1").encoding);

const file = structuredClone(new File(["abc", new Blob(["def"])], "f.txt", { type: "Text/Plain", lastModified: 5 }));
console.log(`${file.name} ${file.type} ${file.lastModified} ${file.size}`);
file.slice(-4, 5).text().then(console.log);
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()));
