// Items are properties too, and a change is announced to every window but the one that made it.
const frame = document.body.appendChild(document.createElement("iframe"));
onstorage = () => console.log("the writer hears nothing");
frame.contentWindow.onstorage = ({ key, oldValue, newValue, storageArea }) =>
  console.log("event", key, oldValue, newValue, storageArea === frame.contentWindow.localStorage);
localStorage.a = 1;
localStorage.setItem("a", "1");
localStorage.setItem("getItem", null);
console.log(localStorage.length, localStorage.a, typeof localStorage.getItem, localStorage.getItem("getItem"), sessionStorage.a);
delete localStorage.a;
localStorage.clear();
localStorage.clear();
try {
  sessionStorage.large = "x".repeat(6 << 20);
} catch (error) {
  console.log(error.name, sessionStorage.length);
}
