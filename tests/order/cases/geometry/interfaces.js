// Rectangles, points, quadrilaterals and matrices.
const show = (value) => console.log(JSON.stringify(value));
const attempt = (make) => {
  try {
    console.log(String(make()));
  } catch (error) {
    console.log(error.name);
  }
};
const rect = new DOMRect(10, 20, -5, 8);
rect.height = 9;
show([rect, DOMRectReadOnly.fromRect({ y: 2 }), new DOMRect(NaN).left]);
show([structuredClone(rect) instanceof DOMRect, structuredClone(new DOMPointReadOnly(1, 2)), rect instanceof DOMRectReadOnly]);
show(DOMQuad.fromRect(rect).getBounds());
show(new DOMQuad({ x: 1 }, { y: 2 }));
show(new DOMPoint(1, 2).matrixTransform(new DOMMatrix().translate(5, 6).scale(2)));
show(new DOMMatrix([1, 2, 3, 4, 5, 6]));
for (const text of ["", "none", "translate(1in, 2px) rotate(90deg) scale(2)", "translateZ(0)", "scale(50%)", "translate(1em)", "rotate(1)"]) {
  attempt(() => new DOMMatrix(text));
}
attempt(() => new DOMMatrix([2, 0, 0, 4, 6, 8]).inverse());
attempt(() => new DOMMatrix([0, 0, 0, 0, 0, 0]).inverse());
attempt(() => new DOMMatrix().scaleSelf(2, 3, 1, 10, 10).rotateSelf(180).flipX());
attempt(() => new DOMMatrix().translate(1, 2, 3).preMultiplySelf({ a: 2 }));
attempt(() => new DOMMatrix([1, 2, 3]));
attempt(() => DOMMatrix.fromMatrix({ a: 1, m11: 2 }));
attempt(() => DOMMatrix.prototype.invertSelf.call(new DOMMatrixReadOnly()));
attempt(() => new DOMMatrix().rotateFromVector(0, 1).toFloat32Array());
