// Each constraint's flag, message and pseudo-classes, and the order of a submission's events.
const cases = [
  ["required"], ["required readonly"], ["type=checkbox required"], ["type=radio name=a required"], ["type=file required"], ["placeholder=p"],
  ...["a", "a@", "@a", "a b@c", "a@b c", "a@b..c", "a@b"].map((value) => ["type=email", value]), ["type=url", "a"],
  ["pattern=a|b", "ab"], ["pattern=(", "a"], ["maxlength=1", "ab"], ["type=number min=3", "1"], ["type=number max=3", "5"], ["type=number min=0 step=2", "5"],
  ["type=number min=0 max=5 step=2", "5"], ["type=number step=0.1", "0.3"], ["type=date min=2020-01-02", "2019-01-01"], ["type=time max=10:00", "11:00"],
];
for (const [attributes, value = ""] of cases) {
  document.body.innerHTML = `<form><input ${attributes}></form>`;
  const input = document.querySelector("input");
  input.value = value;
  const flags = Object.keys(ValidityState.prototype).filter((flag) => input.validity[flag]);
  const states = [":valid", ":invalid", ":out-of-range", ":placeholder-shown", "form:invalid *"].filter((selector) => input.matches(selector));
  console.log(`${attributes} ${value}: ${flags} ${states} ${input.validationMessage}`);
}
document.body.innerHTML = `<form id=form><input id=field name=f value=v><select id=pick name=p required><option value="">-<option>a</select>
  <input type=checkbox name=off><input type=checkbox name=on checked><input name=d disabled><textarea name=t dirname=t.dir>a\nb</textarea><input type=file name=upload>
  <button id=send name=b value=1></button><button id=skip formnovalidate></button></form>`;
for (const type of ["invalid", "focus", "submit", "formdata"]) {
  form.addEventListener(type, (event) => (console.log(type, event.target.id, event.submitter?.id), type === "submit" && event.preventDefault()), true);
}
field.setCustomValidity("no");
console.log(form.checkValidity(), field.validationMessage);
form.requestSubmit();
skip.click();
field.setCustomValidity("");
pick.value = "a";
form.requestSubmit(send);
console.log(JSON.stringify([...new FormData(form, send)].map(([name, value]) => [name, value.type ?? value])));
