// The page around a script is an ordinary one that is still being parsed.
console.log(document.currentScript.outerHTML, document.currentScript.parentNode.nodeName, document.compatMode);
document.write("<p>written</p><script src='assets/trace.js?written'></script><i></i>");
console.log(document.body.children.length);
addEventListener("load", ({ target }) => console.log(target === document, document.body.children.length));
