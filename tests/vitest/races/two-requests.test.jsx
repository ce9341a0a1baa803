// The test waits for the slower of two requests, and takes the quicker for granted.
import { render, screen } from "@testing-library/react";
import { useEffect, useState } from "react";
import { sleep } from "./sleep.js";

function Remote({ url }) {
  const [text, setText] = useState("");
  useEffect(() => {
    fetch(url)
      .then((reply) => reply.text())
      .then(setText);
  }, [url]);
  return <p>{text}</p>;
}

beforeEach(() => {
  vi.stubGlobal("fetch", (url) =>
    url === "/orders" ? sleep(120, new Response("3 orders")) : sleep(20, new Response("Ada")),
  );
  render(["/orders", "/user"].map((url) => <Remote key={url} url={url} />));
});

test("racy", async () => {
  await screen.findByText("3 orders");
  screen.getByText("Ada");
});

test("fixed", async () => {
  await screen.findByText("3 orders");
  await screen.findByText("Ada");
});
