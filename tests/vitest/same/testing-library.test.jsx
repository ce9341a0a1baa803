import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { Search } from "../search.jsx";

test("a mocked fetch with a debounce", async () => {
  const fetch = vi.spyOn(window, "fetch").mockImplementation(async () => Response.json(["Pears"]));
  render(<Search debounce={300} />);
  expect(screen.getByRole("button", { name: "Go" })).toBeDisabled();
  expect(screen.getByText("Secret")).not.toBeVisible();
  await userEvent.setup({ delay: 20 }).type(screen.getByLabelText("Search"), "pex{Backspace}ar");
  expect(await screen.findByRole("heading")).toHaveTextContent("Pears");
  expect(fetch.mock.calls).toEqual([["/search?q=pear"]]);
});

test("the keyboard, the pointer and the clipboard", async () => {
  const user = userEvent.setup();
  render(<Search debounce={9000} />);
  await user.tab();
  await user.keyboard("one two");
  await user.dblClick(screen.getByRole("textbox"));
  await user.cut();
  await user.keyboard("{Home}");
  await user.paste();
  expect(screen.getByRole("textbox")).toHaveFocus();
  expect(screen.getByRole("textbox")).toHaveValue("twoone ");
});

test("fails: what never comes is not found", async () => {
  render(<Search debounce={0} />);
  await screen.findByText("Plums");
});
