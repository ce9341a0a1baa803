import "@testing-library/jest-dom/vitest";

expect.extend({
  toBeEven: (number) => ({ pass: number % 2 === 0, message: () => `${number} is odd` }),
});
