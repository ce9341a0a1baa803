export default { test: { projects: [{ test: { name: "page", environment: "jsdom" } }] } };
