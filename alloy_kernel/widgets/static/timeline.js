// Moving within an instance: the timeline with its loop, and the choosers of a projection.

import { button, element } from "./dom.js";

export function timelineView({ stops, position, following, loop, paired, log }, send) {
  const go = (target) => send("go", { position: target });
  const onward = following === null ? null : position + 1; // past the last state, the loop closes
  const items = stops.map((stop, at) => {
    const name = button(stop.name, () => go(at), {
      kind: paired && at === following && at !== position ? "stop.following" : "stop",
      pressed: at === position,
      label: loop === null && !log ? stop.name : `State ${stop.name}${stop.fails ? ", where the check fails" : ""}`,
    });
    name.append(...stop.tags.map((tag) => element("span.badge.witness", {}, tag)));
    if (stop.fails) name.append(element("span.badge.fails", {}, "fails"));
    if (stop.failure) name.append(element("span.badge.fails", {}, stop.failure));
    const isLast = at === stops.length - 1;
    const step = element("span.step", {}, stop.action);
    const back = isLast && loop !== null && element("span.back", {}, `back to ${loop}`);
    return element("span.leg", {}, name, (!isLast || back) && step, back);
  });
  const looped =
    loop !== null && element("span.loop", { title: "Repeats for ever" }, items.splice(loop));
  const onkeydown = (event) => {
    const target = { ArrowLeft: position - 1, ArrowRight: onward }[event.key] ?? -1;
    if (target >= 0) {
      event.preventDefault();
      go(target);
    }
  };
  return [
    button("‹", () => go(position - 1), { label: "Previous state", off: position === 0 }),
    button("›", () => go(onward), { label: "Next state", off: following === null }),
    element("div.stops", { role: "group", "aria-label": "Timeline", onkeydown }, items, looped),
    button("Two states", () => send("pair", { paired: !paired }), {
      pressed: paired,
      title: "Show this state and the next side by side",
    }),
  ];
}

// The timeline has only a few states of a log, so this leads to the others.
export function logView({ state, last, failing }, send) {
  const jump = (target) => () => send("jump", { state: target });
  const go = ({ target }) => Number.isFinite(target.valueAsNumber) && jump(target.valueAsNumber)();
  const number = element("input.query.number", {
    type: "number",
    min: 0,
    max: last,
    value: state,
    "aria-label": "Go to state",
    "data-key": "Go to state",
    onchange: go,
    onkeydown: (event) => event.key === "Enter" && go(event), // Jupyter keeps Enter from `change`
  });
  return element(
    "span.group",
    {},
    button("First", jump(0), { off: state === 0 }),
    element("span.counter", {}, "State ", number, ` of ${last}`),
    button("Last", jump(last), { off: state === last }),
    failing !== null && button("Failure", jump(failing), { off: state === failing }),
  );
}

function select(label, texts, index, onChoose) {
  const onchange = ({ target }) => onChoose(target.selectedIndex);
  const options = texts.map((text) => element("option", {}, text));
  const node = element(
    "select.select",
    { "aria-label": label, "data-key": label, onchange },
    options,
  );
  node.selectedIndex = index;
  return node;
}

export function projectionView(projections, send) {
  const project = (sig, projected) => send("project", { sig, projected });
  const chooser = ({ sig, atoms, index }) =>
    element(
      "span.group",
      {},
      atoms.length > 0 &&
        select(`Atom of ${sig}`, atoms, index, (at) => send("choose", { sig, index: at })),
      button(atoms.length ? "×" : `${sig} ×`, () => project(sig, false), {
        label: `Stop projecting over ${sig}`,
        title: `Stop projecting over ${sig}`,
        key: "Project over",
      }),
    );
  const free = projections.filter((each) => !each.projected).map((each) => each.sig);
  const add = (at) => project(free[at - 1], true);
  return [
    free.length > 0 && select("Project over", ["Project over…", ...free], 0, add),
    ...projections.filter((each) => each.projected).map(chooser),
  ];
}
