// A module that once waited for a top-level await does not hold up those that import it later.
import("./assets/imports-awaits.mjs")
  .then(() => import("./assets/latecomer.mjs"))
  .then(() => console.log("done"));
