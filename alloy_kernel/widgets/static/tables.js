// The table view and the tree view, both from the tables of pictures/scene/tables.py.

import { element } from "./dom.js";

const CHANGE_TAGS = { added: "ins.added", removed: "del.removed", "": "span" };

function value([text, change]) {
  return element(CHANGE_TAGS[change], {}, text);
}

function atomWithBadges(atom, badges) {
  const pills = badges.map(([name, isWitness]) =>
    element(isWitness ? "span.badge.witness" : "span.badge", {}, name),
  );
  return [value(atom), ...pills];
}

export function tableView(tables) {
  const cell = (values) =>
    element(
      "td",
      {},
      values.map((each) => element("div", {}, value(each))),
    );
  const row = ([atom, badges, cells]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, atomWithBadges(atom, badges)),
      cells.map(cell),
    );
  return tables.map(([name, columns, rows]) => {
    const head = [name, ...columns].map((text) => element("th", { scope: "col" }, text));
    return element(
      "table.table",
      { "aria-label": name },
      element("thead", {}, element("tr", {}, head)),
      element("tbody", {}, rows.map(row)),
    );
  });
}

// Branches are filled as they open, since an instance may have cycles. `opened` holds the paths of
// the open ones from one view to the next.
export function treeView(tables, opened) {
  const atoms = new Map(
    tables.flatMap(([, columns, rows]) =>
      rows.map((row) => [row[0][0], { columns, cells: row[2] }]),
    ),
  );

  function branch(path, summary, children) {
    const details = element(
      "details.branch",
      {},
      element("summary", { "data-key": path }, summary),
    );
    const fill = () => details.children.length > 1 || details.append(...children());
    details.addEventListener("toggle", () => {
      opened[details.open ? "add" : "delete"](path);
      if (details.open) fill();
    });
    details.open = opened.has(path);
    if (details.open) fill();
    return details;
  }

  function atom(path, summary, name) {
    const { columns = [], cells } = atoms.get(name) ?? {};
    if (!columns.length) return element("div.leaf", {}, summary);
    const field = (column, at) => {
      const members = cells[at].map((each) =>
        atom(`${path}/${column}/${each[0]}`, value(each), each[2]),
      );
      return element(
        "div.field",
        {},
        element("i", {}, `${column}:`),
        element("div", {}, members.length ? members : "none"),
      );
    };
    return branch(path, summary, () => columns.map(field));
  }

  return tables.map(([name, , rows]) =>
    branch(name, element("b", {}, name), () =>
      rows.map(([each, badges]) =>
        atom(`${name}/${each[0]}`, atomWithBadges(each, badges), each[0]),
      ),
    ),
  );
}
