// Makes pyvis's own page paint the marks, as the widget does. network.py adds it after canvas.js.
// `network`, `nodes` and `edges` are globals of that page.

// `nodesIntact` and `edgesIntact` are false for those that a script has added or edited.
// vis-network draws these itself, and also an edge once one of its ends has moved.
function paintPage({ nodesIntact, edgesIntact, area, font }) {
  const places = new Map();
  for (const node of nodes.get().filter((_, index) => nodesIntact[index])) {
    const [width, height] = node.extent;
    const ctxRenderer = ({ ctx, x, y }) => ({
      nodeDimensions: { width, height },
      drawNode() {
        ctx.save();
        ctx.translate(x, y);
        paintMarks(ctx, node.marks, font, 0);
        ctx.restore();
      },
    });
    places.set(node.id, node);
    nodes.update({ id: node.id, shape: "custom", ctxRenderer });
  }
  const isInPlace = (id) => {
    const [was, now] = [places.get(id), network.getPosition(id)];
    return was && Math.hypot(now.x - was.x, now.y - was.y) < 2;
  };
  const painted = new Set(edges.get().filter((_, index) => edgesIntact[index]));
  edges.update([...painted].map(({ id }) => ({ id, hidden: true })));
  network.on("beforeDrawing", (context) => {
    const moved = [...painted].filter((edge) => !isInPlace(edge.from) || !isInPlace(edge.to));
    for (const edge of moved) painted.delete(edge);
    if (moved.length) edges.update(moved.map(({ id }) => ({ id, hidden: false })));
    context.save();
    for (const layer of ["marks", "labelMarks"]) {
      for (const edge of painted) paintMarks(context, edge[layer], font, 0);
    }
    context.restore();
  });
  // vis-network learns a custom node's size by drawing it, and uses it after the next update.
  network.redraw();
  nodes.update([...places.keys()].map((id) => ({ id, shape: "custom" })));
  if (!nodesIntact.every(Boolean)) return;
  const [x, y, width, height] = area;
  const { clientWidth, clientHeight } = document.getElementById("mynetwork");
  const scale = Math.min(1, clientWidth / width, clientHeight / height);
  network.moveTo({ position: { x, y }, scale });
}
