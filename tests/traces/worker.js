postMessage("Done");
