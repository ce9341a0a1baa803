import * as rx from "rxjs";
import { ajax } from "rxjs/ajax";
import { fromFetch } from "rxjs/fetch";
import { show } from "./util.js";

const [input, list] = document.querySelector("#app").children;
// What is typed before the listener is there would be lost.
input.disabled = false;
const trace = (label) =>
  rx.tap({ subscribe: () => console.log(`${label} starts`), finalize: () => console.log(`${label} ends`) });

rx.fromEvent(input, "input")
  .pipe(
    rx.map(() => input.value),
    rx.tap((text) => console.log(`typed "${text}"`)),
    rx.debounceTime(250),
    rx.startWith(""),
    rx.switchMap((text) =>
      fromFetch(`assets/contacts.json?q=${text}`, { selector: (reply) => reply.json() }).pipe(
        trace(`search "${text}"`),
        rx.map((all) => all.filter(({ name }) => name.toLowerCase().includes(text))),
      ),
    ),
    rx.observeOn(rx.animationFrameScheduler),
  )
  .subscribe((matches) => {
    list.replaceChildren(
      ...matches.map(({ name }) => Object.assign(document.createElement("li"), { id: name, textContent: name })),
    );
    show("frame");
  });

const schedulers = ["asyncScheduler", "asapScheduler", "queueScheduler"];
rx.fromEvent(list, "click")
  .pipe(
    rx.exhaustMap(({ target }) =>
      rx.concat(
        rx.merge(...schedulers.map((name) => rx.scheduled([name], rx[name]))),
        ajax.getJSON("assets/contacts.json").pipe(
          trace("ajax"),
          rx.map((all) => all.find(({ name }) => name === target.id).city),
        ),
      ),
    ),
  )
  .subscribe((value) => console.log(`after click: ${value}`));
