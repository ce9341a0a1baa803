import { AnimatePresence, motion } from "motion/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const card = () => document.querySelector("#card");
const later = (steps) => () => setTimeout(steps, 200);

function App() {
  const [isShown, setShown] = useState(false);
  return (
    <>
      <button id="toggle" onClick={() => setShown(!isShown)}>
        Toggle
      </button>
      <AnimatePresence onExitComplete={later(() => console.log("gone:", card()))}>
        {isShown && (
          <motion.div
            id="card"
            style={{ width: 200 }}
            initial={{ opacity: 0, x: 0 }}
            animate={{ opacity: 1, x: 40 }}
            exit={{ opacity: 0 }}
            transition={{ duration: 0.6 }}
            onAnimationStart={later(() => console.log("native animations:", card()?.getAnimations().length))}
            onAnimationComplete={({ opacity }) => console.log("reached opacity", opacity)}
            onClick={() => console.log(getComputedStyle(card()).opacity, card().getBoundingClientRect().left)}
          >
            Card
          </motion.div>
        )}
      </AnimatePresence>
    </>
  );
}

createRoot(document.querySelector("#app")).render(<App />);
