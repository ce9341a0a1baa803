import "bootstrap/dist/css/bootstrap.css";
import { Modal } from "bootstrap";

const [dialog, field] = ["#dialog", "#name"].map((selector) => document.querySelector(selector));
const save = document.querySelector("#save");

for (const component of ["modal", "dropdown", "collapse"]) {
  for (const stage of ["show", "shown", "hide", "hidden"]) {
    document.addEventListener(`${stage}.bs.${component}`, () => {
      console.log(
        `${stage} ${component}; the page says ${JSON.stringify(document.body.innerText.replace(/\s+/g, " "))}`,
      );
    });
  }
}

// Bootstrap ignores `hide()` while the dialog is still sliding in.
dialog.addEventListener("show.bs.modal", () => (field.disabled = save.disabled = true));
dialog.addEventListener("shown.bs.modal", () => {
  field.disabled = save.disabled = false;
  field.focus();
  const { left, width } = dialog.firstElementChild.getBoundingClientRect();
  console.log(`the dialog is ${width} wide, at ${left}`);
});

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  const item = Object.assign(document.createElement("li"), { className: "list-group-item", textContent: field.value });
  document.querySelector("#projects").append(item);
  Modal.getInstance(dialog).hide();
});

document.querySelector("#open").disabled = false;
