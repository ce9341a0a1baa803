import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { CSSTransition } from "react-transition-group";

function App() {
  const [isShown, setShown] = useState(false);
  const notice = useRef(null);
  const tell = (stage) => () => console.log(stage, notice.current.className, notice.current.offsetHeight);
  return (
    <>
      <button id="toggle" onClick={() => setShown(!isShown)}>
        Toggle
      </button>
      <CSSTransition
        in={isShown}
        nodeRef={notice}
        classNames="notice"
        unmountOnExit
        addEndListener={(done) => notice.current.addEventListener("transitionend", done, { once: true })}
        onEntering={tell("entering")}
        onEntered={tell("entered")}
        onExiting={tell("exiting")}
        onExited={tell("exited")}
      >
        <p ref={notice} onTransitionEnd={({ propertyName }) => console.log("React saw the end of", propertyName)}>
          Saved
        </p>
      </CSSTransition>
    </>
  );
}

createRoot(document.querySelector("#app")).render(<App />);
