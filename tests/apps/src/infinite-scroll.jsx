import { QueryClient, QueryClientProvider, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { createRoot } from "react-dom/client";
import { useInView } from "react-intersection-observer";
import { getJson } from "./util.js";

const PAGES = 4;

async function loadPage({ pageParam }) {
  console.log(`asks for page ${pageParam} at ${scrollY}`);
  const books = await getJson(`assets/books.json?page=${pageParam}`);
  return Array.from({ length: 5 }, (_, index) => `${pageParam}.${index} ${books[index % books.length].title}`);
}

/** A new one for each page, so that what it reports is about the list with that page in it. */
function Sentinel({ onReached }) {
  const { ref, inView } = useInView({ rootMargin: "100px", triggerOnce: true });
  useEffect(() => void (inView && onReached()), [inView, onReached]);
  return (
    <div id="more" ref={ref}>
      Loading
    </div>
  );
}

function Feed() {
  const { data, fetchNextPage, hasNextPage } = useInfiniteQuery({
    queryKey: ["feed"],
    queryFn: loadPage,
    initialPageParam: 1,
    getNextPageParam: (_, pages) => (pages.length < PAGES ? pages.length + 1 : undefined),
  });
  const items = data?.pages.flat() ?? [];
  useEffect(() => console.log(`shows ${items.length} items`), [items.length]);
  return (
    <>
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
      {hasNextPage && <Sentinel key={items.length} onReached={fetchNextPage} />}
      {data && !hasNextPage && <p id="end">That is all</p>}
    </>
  );
}

createRoot(document.querySelector("#app")).render(
  <QueryClientProvider client={new QueryClient()}>
    <Feed />
  </QueryClientProvider>,
);
