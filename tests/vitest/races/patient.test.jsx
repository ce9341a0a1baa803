// No race here, though a delay can push each of these past a limit.
import { render, screen } from "@testing-library/react";
import { useEffect, useState } from "react";
import { sleep } from "./sleep.js";

function Late({ ms }) {
  const [text, setText] = useState("");
  useEffect(() => void sleep(ms, "done").then(setText), [ms]);
  return <p>{text}</p>;
}

test("findBy is near its limit", async () => {
  render(<Late ms={700} />);
  await screen.findByText("done");
});

test("vi.waitFor is near its limit", async () => {
  let isDone = false;
  const waiting = vi.waitFor(() => expect(isDone).toBe(true));
  const unrelated = setTimeout(() => {}, 1100);
  setTimeout(() => (isDone = true), 700);
  await waiting.finally(() => clearTimeout(unrelated));
});

test("the test is near its timeout", { timeout: 1000 }, async () => {
  // Something for the search to delay the other timer past.
  setTimeout(() => {}, 1100);
  render(<Late ms={700} />);
  await screen.findByText("done", {}, { timeout: 60_000 });
});
