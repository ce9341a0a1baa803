import { useEffect, useState } from "react";

export function Search({ debounce }) {
  const [query, setQuery] = useState("");
  const [hits, setHits] = useState([]);
  useEffect(() => {
    if (!query) return;
    const timer = setTimeout(async () => setHits(await (await fetch(`/search?q=${query}`)).json()), debounce);
    return () => clearTimeout(timer);
  }, [query, debounce]);
  return (
    <form>
      <label>
        Search <input value={query} onChange={(event) => setQuery(event.target.value)} />
      </label>
      <button disabled={!query}>Go</button>
      <p style={{ display: "none" }}>Secret</p>
      {hits.map((hit) => (
        <h2 key={hit}>{hit}</h2>
      ))}
    </form>
  );
}
