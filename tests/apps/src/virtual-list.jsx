import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

const COUNT = 10_000;
/** Rows are taller than the estimate by different amounts, so the list has to measure them. */
const heightOf = (index) => 30 + (index % 3) * 10;

function List() {
  const pane = useRef(null);
  const [chosen, choose] = useState(null);
  const list = useVirtualizer({
    count: COUNT,
    getScrollElement: () => pane.current,
    estimateSize: () => 30,
    overscan: 2,
  });
  const rows = list.getVirtualItems();
  useEffect(() => void (chosen !== null && console.log(`chose row ${chosen}`)), [chosen]);

  function report() {
    const { left, top, height } = pane.current.getBoundingClientRect();
    const middle = document.elementFromPoint(left + 10, top + height / 2).textContent;
    console.log(
      `rows ${rows[0].index} to ${rows.at(-1).index}, at ${pane.current.scrollTop}, with ${middle} in the middle`,
    );
  }

  return (
    <>
      <button id="report" onClick={report}>
        Report
      </button>
      <button id="jump" onClick={() => list.scrollToIndex(5000, { align: "start" })}>
        Jump
      </button>
      <div id="pane" ref={pane} style={{ height: "50vh", overflow: "auto" }}>
        <div style={{ height: list.getTotalSize(), position: "relative" }}>
          {rows.map(({ index, key, start }) => (
            <div
              key={key}
              id={`row-${index}`}
              data-index={index}
              ref={list.measureElement}
              onClick={() => choose(index)}
              style={{
                position: "absolute",
                width: "100%",
                height: heightOf(index),
                transform: `translateY(${start}px)`,
              }}
            >
              Row {index}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}

createRoot(document.querySelector("#app")).render(<List />);
