import { expect, test } from "vitest";

function showToast(text, ms) {
  const toast = document.body.appendChild(document.createElement("p"));
  toast.textContent = text;
  setTimeout(() => toast.remove(), ms);
  return toast;
}

test.each(Array.from({ length: SIZE }, (_, id) => id))("the toasts of order %i go away", async (id) => {
  const toasts = [showToast(`Saved ${id}.`, 300), showToast("Sent.", 200)];
  expect(document.body.textContent).toBe(`Saved ${id}.Sent.`);
  await new Promise((done) => setTimeout(done, 1000));
  expect(toasts.filter((toast) => toast.isConnected)).toEqual([]);
});
