/** @jsxImportSource preact */
import { batch, computed, effect, signal, useSignalEffect } from "@preact/signals";
import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { getJson, show } from "./util.js";

const books = signal([]);
const query = signal("");
const filter = signal("");
const borrowed = signal(0);
const matches = computed(() => books.value.filter(({ title }) => title.toLowerCase().includes(filter.value)));

effect(() => {
  const text = query.value;
  if (!text) return;
  console.log(`typed "${text}"`);
  const timer = setTimeout(() => (filter.value = text), 250);
  return () => clearTimeout(timer);
});

function borrow(id) {
  batch(() => {
    books.value = books.value.filter((book) => book.id !== id);
    borrowed.value++;
  });
  show("in handler");
  queueMicrotask(() => show("microtask after handler"));
}

function Book({ id, title }) {
  useLayoutEffect(() => {
    console.log(`mounted ${title}`);
    return () => console.log(`unmounted ${title}`);
  }, [title]);
  return (
    <li>
      <button id={`book-${id}`} onClick={() => borrow(id)}>
        {title}
      </button>
    </li>
  );
}

function App() {
  useLayoutEffect(() => show("commit"));
  useSignalEffect(() => {
    if (filter.value) console.log(`signal effect, filter "${filter.value}"`);
  });
  return (
    <>
      <input id="query" value={query} onInput={(event) => (query.value = event.currentTarget.value)} />
      <p>{borrowed} borrowed</p>
      <ul>
        {matches.value.map((book) => (
          <Book key={book.id} {...book} />
        ))}
      </ul>
    </>
  );
}

render(<App />, document.querySelector("#app"));
getJson("assets/books.json").then((loaded) => {
  books.value = loaded;
  show("after assignment");
});
