// The test counts on each key coming before the debounce runs out.
import { render, screen, waitFor } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { useRef } from "react";

function Draft({ save }) {
  const timer = useRef();
  const saveSoon = ({ target }) => {
    clearTimeout(timer.current);
    timer.current = setTimeout(save, 200, target.value);
  };
  return <textarea onChange={saveSoon} />;
}

async function type(text) {
  const save = vi.fn();
  render(<Draft save={save} />);
  await userEvent.type(screen.getByRole("textbox"), text, { delay: 10 });
  return save;
}

test("racy", async () => {
  const save = await type("hi");
  await waitFor(() => expect(save).toHaveBeenCalled());
  expect(save.mock.calls).toEqual([["hi"]]);
});

test("fixed", async () => {
  const save = await type("hi");
  await waitFor(() => expect(save).toHaveBeenLastCalledWith("hi"));
});
