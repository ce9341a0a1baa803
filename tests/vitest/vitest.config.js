export default { test: { environment: "jsdom", globals: true, setupFiles: ["./setup.js"], provide: { answer: 42 } } };
