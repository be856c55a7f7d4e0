// Paints marks in the colours of the page's theme.

import { paintMarks } from "./canvas.js";
import { element, isDark } from "./dom.js";

const SWATCH = { width: 24, height: 14 };

export function paint(context, marks, font) {
  paintMarks(context, marks, font, isDark() ? 1 : 0);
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
