// Paints the marks of drawing.py on a canvas, as svg.py writes them in SVG.

// `shade` picks from each pair of colours: 0 for a light page, 1 for a dark one.
export function paintMarks(context, marks, font, shade) {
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
      context.fillText(mark.text, mark.x, mark.y, mark.room);
    }
  }
}
