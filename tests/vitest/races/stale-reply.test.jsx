// The race is in the component: it shows whichever reply came last.
import { act, render, screen } from "@testing-library/react";
import { useEffect, useState } from "react";
import { sleep } from "./sleep.js";

function Racy({ id, load }) {
  const [name, setName] = useState("");
  useEffect(() => void load(id).then(setName), [id, load]);
  return <h1>{name}</h1>;
}

function Fixed({ id, load }) {
  const [name, setName] = useState("");
  useEffect(() => {
    let isCurrent = true;
    load(id).then((name) => isCurrent && setName(name));
    return () => (isCurrent = false);
  }, [id, load]);
  return <h1>{name}</h1>;
}

test.each([
  ["racy", Racy],
  ["fixed", Fixed],
])("%s", async (_, Profile) => {
  const load = vi.fn((id) => (id === 1 ? sleep(150, "Ada") : sleep(120, "Grace")));
  const { rerender } = render(<Profile id={1} load={load} />);
  await sleep(100);
  rerender(<Profile id={2} load={load} />);
  await act(() => Promise.all(load.mock.results.map((result) => result.value)));
  await screen.findByText("Grace");
});
