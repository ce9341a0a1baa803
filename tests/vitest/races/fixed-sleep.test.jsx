// The test sleeps for as long as a debounce and a reply usually take together.
import { fireEvent, render, screen } from "@testing-library/react";
import { useEffect, useState } from "react";
import { sleep } from "./sleep.js";

function Search() {
  const [query, setQuery] = useState("");
  const [hits, setHits] = useState([]);
  useEffect(() => {
    const search = async () => setHits(await (await fetch(`/search?q=${query}`)).json());
    const timer = query && setTimeout(search, 100);
    return () => clearTimeout(timer);
  }, [query]);
  return (
    <>
      <input onChange={(event) => setQuery(event.target.value)} />
      <p>{hits.join()}</p>
    </>
  );
}

beforeEach(() => {
  vi.stubGlobal("fetch", () => sleep(50, Response.json(["teapot"])));
  render(<Search />);
  fireEvent.change(screen.getByRole("textbox"), { target: { value: "tea" } });
});

test("racy", async () => {
  await sleep(400);
  screen.getByText("teapot");
});

test("fixed", async () => {
  await screen.findByText("teapot");
});
