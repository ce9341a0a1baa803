import {
  createEffect,
  createMemo,
  createResource,
  createSignal,
  For,
  on,
  onCleanup,
  onMount,
  Suspense,
} from "solid-js";
import html from "solid-js/html";
import { createStore } from "solid-js/store";
import { render } from "solid-js/web";
import { getJson, show } from "./util.js";

function Contact(props) {
  onMount(() => console.log(`mounted ${props.name}`));
  onCleanup(() => console.log(`disposed ${props.name}`));
  const call = (event) => {
    props.onCall(props.name);
    show(`in handler, delegated to ${event.currentTarget.id}`);
  };
  return html`<li>
    <button id=${`call-${props.name}`} onClick=${call}>${props.name}</button> ${() => props.calls ?? 0}
  </li>`;
}

function App() {
  const [contacts] = createResource(() => getJson("assets/contacts.json"));
  const [query, setQuery] = createSignal("");
  const [filter, setFilter] = createSignal("");
  const [calls, setCalls] = createStore({});
  const matches = createMemo(() => contacts()?.filter(({ name }) => name.toLowerCase().includes(filter())));
  const debounce = (text) => {
    console.log(`typed "${text}"`);
    const timer = setTimeout(() => setFilter(text), 250);
    onCleanup(() => clearTimeout(timer));
  };
  createEffect(on(query, debounce, { defer: true }));
  createEffect(on(matches, () => show(`effect, resource ${contacts.state}`)));
  const count = (name) => setCalls(name, (before = 0) => before + 1);
  return html`
    <input id="query" onInput=${(event) => setQuery(event.target.value)} />
    <${Suspense} fallback="Loading">
      <p>${() => contacts()?.length} contacts</p>
      <ul>
        <${For} each=${matches}>
          ${({ name }) => html`<${Contact} name=${name} calls=${() => calls[name]} onCall=${count} />`}
        <//>
      </ul>
    <//>
  `;
}

render(App, document.querySelector("#app"));
show("render called");
