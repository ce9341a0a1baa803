// RegExp.$1 and its kin, which older libraries read after a match.
const names = ["input", "$_", "lastMatch", "$&", "lastParen", "$+", "leftContext", "$`", "rightContext", "$'", "$1", "$2", "$3", "$9"];
const print = () => console.log(JSON.stringify(names.map((name) => RegExp[name])));
/(y+)(x)?-(M+)/.test("on yyyy-MM €");
print();
/(z)/.test("no match");
print();
"a1b22c".replace(/\d+/g, "");
print();
console.log("a1b22c".replace(/(\d+)/g, "#"), RegExp.$1, RegExp.leftContext);
"abcdefghijkl".match(/(.)(.)(.)(.)(.)(.)(.)(.)(.)(.)(.)/);
print();
console.log(Object.keys(RegExp).length);
