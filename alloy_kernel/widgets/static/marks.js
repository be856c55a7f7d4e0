// Paints the marks of pictures/paint/drawing.py on a canvas, as pictures/paint/svg.py writes them in SVG.

import { element, isDark } from "./dom.js";

const SWATCH = { width: 24, height: 14 };

export function paint(context, marks, font) {
  const shade = isDark() ? 1 : 0;
  context.lineJoin = "round";
  context.textBaseline = "alphabetic";
  for (const mark of marks) {
    if (mark.fill) context.fillStyle = mark.fill[shade];
    if (mark.path) {
      mark.shape ??= new Path2D(mark.path);
      if (mark.fill) context.fill(mark.shape);
      if (mark.stroke) {
        context.strokeStyle = mark.stroke[shade];
        context.lineWidth = mark.width;
        context.setLineDash(mark.dash ?? []);
        context.stroke(mark.shape);
      }
    } else {
      context.font = `${mark.bold ? "bold " : ""}${mark.size}px ${font}`;
      context.textAlign = mark.centred ? "center" : "left";
      context.fillText(mark.text, mark.x, mark.y);
    }
  }
}

export function swatch(marks) {
  const { width, height } = SWATCH;
  const canvas = element("canvas.swatch", { width: 2 * width, height: 2 * height });
  const context = canvas.getContext("2d");
  context.translate(width, height);
  context.scale(2, 2);
  paint(context, marks);
  return canvas;
}
