// Form owners, names, radio groups, labels, gauges and reset.
document.body.innerHTML = `<form id=form><fieldset id=set><legend id=legend></legend><input name=action value=a><input type=image name=picture></fieldset>
  <input type=radio name=r value=1 checked><input type=radio name=r value=2 checked><label id=wrap><input id=box type=checkbox></label>
  <textarea name=t>text</textarea><select name=s><option>a<option selected>b</select><output name=o>start</output></form>
  <button id=outside form=form></button><label for=box></label><input type=radio name=r id=loose checked>
  <progress id=bar max=4></progress><meter id=gauge min=2 max=1 value=9></meter>`;
console.log(form.length, [...form.elements].map((control) => control.type).join(), form[0] === set, set.elements.length);
console.log(form.action.value, form.r.length, form.r.value, loose.checked, outside.form === form, legend.form === form, form.missing);
console.log(box.labels.length, wrap.control === box, wrap.form === form, form.method, form.enctype, outside.formMethod);
for (const type of ["click", "input", "change", "reset"]) form.addEventListener(type, (event) => console.log(type, event.target.id, box.checked, event.isTrusted));
wrap.click();
box.addEventListener("click", (event) => event.preventDefault(), { once: true });
box.click();
box.disabled = true;
box.click();
form.r.value = "1";
form.action.value = form.t.value = form.o.value = "changed";
form.s.value = "a";
const values = () => console.log(form.r.value, form.action.value, form.t.value, form.s.value, form.o.value, form.o.defaultValue, box.checked);
values();
form.reset();
values();
console.log(bar.position, (bar.value = 9), bar.value, bar.position, gauge.max, gauge.value, gauge.optimum);
