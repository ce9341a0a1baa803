import { QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, Link, useLoaderData, useNavigate, useSearchParams } from "react-router";
import { RouterProvider } from "react-router/dom";
import { getJson, show } from "./util.js";

const client = new QueryClient();
const books = {
  queryKey: ["books"],
  staleTime: Infinity,
  queryFn({ signal }) {
    console.log("query runs");
    return getJson("/assets/books.json", { signal });
  },
};

function Shelf() {
  const [search, setSearch] = useSearchParams();
  const filter = search.get("q") ?? "";
  const { data = [], status } = useQuery(books);
  const timer = useRef();
  const [typed, setTyped] = useState(filter);
  const type = ({ target: { value } }) => {
    setTyped(value);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setSearch({ q: value }, { replace: true }), 250);
  };
  useEffect(() => show(`shelf ${status}, filter "${filter}"`), [status, filter]);
  const matches = data.filter(({ title }) => title.toLowerCase().includes(filter));
  return (
    <>
      <input id="query" defaultValue={filter} onChange={type} />
      <ul inert={typed !== filter}>
        {matches.map(({ id, title }) => (
          <li key={id}>
            <Link id={`book-${id}`} to={`/books/${id}`}>
              {title}
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}

async function loader({ params, request }) {
  console.log(`loader for ${new URL(request.url).pathname}`);
  return (await client.ensureQueryData(books)).find(({ id }) => id === Number(params.id));
}

function Book() {
  const { title } = useLoaderData();
  const navigate = useNavigate();
  useEffect(() => show(`book at ${location.pathname}`), [title]);
  return (
    <p>
      {title}{" "}
      <button id="back" onClick={() => navigate(-1)}>
        Back
      </button>
    </p>
  );
}

addEventListener("popstate", () => console.log(`popstate at ${location.pathname}${location.search}`));
const router = createBrowserRouter([
  { path: "/react-router.html", Component: Shelf },
  { path: "/books/:id", loader, Component: Book },
]);
createRoot(document.querySelector("#app")).render(
  <QueryClientProvider client={client}>
    <RouterProvider router={router} />
  </QueryClientProvider>,
);
