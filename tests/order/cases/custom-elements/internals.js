// A form-associated element hears of its form, and gives it a value, a validity and states.
customElements.define("x-field", class extends HTMLElement {
  static formAssociated = true;
  internals = this.attachInternals();
  formAssociatedCallback(form) { console.log(`associated ${form?.id}`); }
  formDisabledCallback(disabled) { console.log(`disabled ${disabled}`); }
  formResetCallback() { console.log("reset"); }
});
document.body.innerHTML = `<form id=f><fieldset id=set><label for=x></label><x-field id=x name=n></x-field></fieldset></form>`;
const field = x;
const { internals } = field;
internals.setFormValue("v");
console.log(internals.form === f, internals.labels.length, f.elements.length, [...new FormData(f)].join());
internals.setValidity({ valueMissing: true }, "needed");
console.log(f.checkValidity(), internals.validity.valueMissing, internals.validationMessage, field.matches(":invalid"));
set.disabled = true;
console.log(internals.willValidate, [...new FormData(f)].length);
set.disabled = false;
f.reset();
internals.states.add("b");
internals.states.add("a");
console.log([...internals.states].join(), field.matches(":state(a)"), internals.states.delete("a"), field.matches(":state(a)"));
internals.role = "textbox";
console.log(internals.role, field.role === null);
try { field.attachInternals(); } catch (error) { console.log(error.name); }
field.remove();
internals.states.add("c");
internals.states.forEach((state, _, states) => console.log(state, states.delete(state)));
