import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { Search } from "../search.jsx";

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

afterEach(() => vi.useRealTimers());

test("an hour is no wait", async () => {
  const start = Date.now();
  await sleep(3_600_000);
  expect(Math.round((Date.now() - start) / 1000)).toBe(3600);
});

test("nor is a countdown", async () => {
  for (let left = 600; left > 0; left--) await sleep(100);
  await vi.waitFor(() => sleep(20_000), 30_000);
});

describe("a slow hook", () => {
  beforeEach(() => sleep(60_000));
  test("is waited for", () => expect(performance.now()).toBeGreaterThan(3_700_000));
});

test("Testing Library gets on under fake timers", async () => {
  vi.useFakeTimers();
  vi.stubGlobal("fetch", async () => Response.json(["Figs"]));
  render(<Search debounce={300} />);
  await userEvent.type(screen.getByRole("textbox"), "fig");
  expect(await screen.findByRole("heading")).toHaveTextContent("Figs");
});

test("a large render does not speed the clock up", { timeout: 75 }, () => {
  const Item = () => null;
  render(Array.from({ length: 3000 }, (_, index) => <Item key={index} />));
});
