// The dialog takes the focus in a frame, and the test waits for its text, which a timer brings.
import { render, screen, waitFor } from "@testing-library/react";
import { useEffect, useRef, useState } from "react";
import { sleep } from "./sleep.js";

function Dialog() {
  const button = useRef();
  const [terms, setTerms] = useState("");
  useEffect(() => {
    const frame = requestAnimationFrame(() => button.current.focus());
    sleep(100, "The terms").then(setTerms);
    return () => cancelAnimationFrame(frame);
  }, []);
  return (
    <div role="dialog">
      <p>{terms}</p>
      <button ref={button}>Accept</button>
    </div>
  );
}

const hasFocus = () => expect(document.activeElement.tagName).toBe("BUTTON");

test("racy", async () => {
  render(<Dialog />);
  await screen.findByText("The terms");
  hasFocus();
});

test("fixed", async () => {
  render(<Dialog />);
  await screen.findByText("The terms");
  await waitFor(hasFocus);
});
