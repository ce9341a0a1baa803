// Processes
fetch("greeting.txt")
  .then((reply) => reply.text())
  .then((text) => console.log("the reply says", text.trim()));
console.log("the request has left the renderer");
const end = Date.now() + 200;
while (Date.now() < end);
console.log("the script ends");
