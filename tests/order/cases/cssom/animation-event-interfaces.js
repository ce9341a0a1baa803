const animation = new AnimationEvent("animationend", { animationName: "fade", elapsedTime: 0.5 });
console.log(JSON.stringify([animation.animationName, animation.elapsedTime, animation.pseudoElement]));
const transition = new TransitionEvent("transitionend", { propertyName: "top", pseudoElement: "::after" });
console.log(JSON.stringify([transition.propertyName, transition.elapsedTime, transition.pseudoElement]));
