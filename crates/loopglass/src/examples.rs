//! The examples at the end of each `--help`.

pub const ALL: &str = "\
Examples:
  loopglass run app.js                              what it prints, in Chromium's order
  loopglass why app.js                              why, and whether that order can be relied on
  loopglass view                                    an editor with examples, and their stack and queues
  loopglass explore dist --actions user.actions     look for a race
  loopglass test --explore 100                      make a flaky test fail every time

Exit codes: 0 fine, 1 the page or a test failed, 2 bad usage or input, 3 a limit was hit";

pub const RUN: &str = "\
Examples:
  loopglass run app.ts
  loopglass run -e 'setTimeout(() => console.log(\"an hour later\"), 3600e3)'
  loopglass run dist --actions user.actions --print text --screenshot end.png
  loopglass run http://localhost:5173/ --record session.har
  loopglass run cart.html cart.html                 two tabs";

pub const WHY: &str = "\
Examples:
  loopglass why app.js
  loopglass why app.js --line 3                     the whole chain of causes of the third line
  loopglass why dist --actions user.actions --trace run.pftrace";

pub const VIEW: &str = "\
Examples:
  loopglass view                                    an editor with examples
  loopglass view app.js                             runs again whenever a file changes
  loopglass view app.js --out run.html              one file to share";

pub const EXPLORE: &str = "\
Examples:
  loopglass explore index.html --actions user.actions
  loopglass explore dist --actions user.actions --routes backend.js --time 5m
  loopglass explore index.html --actions user.actions --first --export playwright";

pub const TEST: &str = "\
The project needs Vitest installed: its config, its matchers and its snapshots are used as they are.

Examples:
  loopglass test
  loopglass test cart -t 'adds an item' --watch
  loopglass test --explore 100                      each test in up to 100 other legal orders";

pub const COMPLETIONS: &str = "\
Examples:
  source <(loopglass completions bash)
  loopglass completions fish | source";
