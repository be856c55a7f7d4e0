"""What each kind of model becomes in Java. All are compiled at once, and run with real drivers."""

import re

import pytest
from support.java import Compiled, needs_java

import alloy_kernel

pytestmark = needs_java

TYPES = r"""
open util/ordering[Level]
enum Colour { Red, Green }
sig Level {} sig Item {}
one sig Box {
  var level: Level, var colour: lone Colour, var count: Int, var text: String,
  var tags: Item -> Colour, var any: set Int + Item
}
sig Shelf { var row: seq Item, size: Int }
pred keep { Box.tags' = Box.tags and Box.any' = Box.any and row' = row }
pred plain { level' = level and colour' = colour and count' = count and text' = text }
pred up { some Box.level.next and Box.level' = Box.level.next
  keep and colour' = colour and count' = count and text' = text }
pred paint[c: lone Colour, n: Int, s: String] { n in -1 + 2 and s = "a, b] => \"Item$0\""
  Box.colour' = c and Box.count' = n and Box.text' = s and level' = level and keep }
pred tag[t: Item -> lone Colour, xs: set Item] { xs = t.Colour and no Box.tags and one t
  Box.tags' = t and Box.any' = xs + 1 and row' = row and plain }
pred stock[s: Shelf, i: Item] { #s.row < s.size and row' = row + s -> (#s.row) -> i
  plain and tags' = tags and any' = any }
pred idle { keep and plain }
fact { Shelf.size = 2 and Box.level = first and no Box.colour and Box.count = 0
  and Box.text = "Item$0"
  no tags and no any and no row }
fact { always (idle or up or (some c: lone Colour, n: Int, s: String | paint[c, n, s])
  or (some t: Item -> lone Colour | tag[t, t.Colour]) or some s: Shelf, i: Item | stock[s, i]) }
"""
TYPES_DRIVER = """
List<String> levels = setup.level_(); int at; Optional<String> colour = Optional.empty();
int count; String text = "Item$0"; Map<String, Set<String>> tags = new HashMap<>();
Set<Object> any = new HashSet<>(); Map<String, List<String>> row = new HashMap<>();
{ if (!setup.colour_().equals(List.of("Red", "Green"))
  || !levels.get(1).equals("Level$1")) throw new Error(); }
public void up() { at++; }
public void paint(Optional<String> c, int n, String s) { colour = c; count = n; text = s; }
public void tag(Map<String, String> t, Set<String> xs) {
  t.forEach((k, v) -> tags.put(k, Set.of(v))); any.addAll(xs); any.add(1); }
public void stock(String s, String i) {
  if (setup.size().get(s) != 2) throw new Error();
  row.computeIfAbsent(s, k -> new ArrayList<>()).add(faulty ? 0 : row.get(s).size(), i); }
public String level() { return levels.get(at); }
public Optional<String> colour() { return colour; }
public int count() { return count; }
public String text() { return text; }
public Map<String, Set<String>> tags() { return tags; }
public Set<Object> any() { return any; }
public Map<String, List<String>> row() { return row; }
"""

NAMES = r"""
sig class {} var sig größe in class {} var sig notify in class {}
one sig Setup { var new: String }
pred wait[final, driver: class] {
  größe' = final + driver and notify' = notify // */ \u000a @deprecated
  Setup.new' = "*/ \\u0022 \n é😀 %0041 ' # | ${name} \\é" }
pred switch" { no größe' and notify' = größe and new' = new }
fact { no größe and no notify and Setup.new = "a"
  always (switch" or some a, b: class | wait[a, b]) }
"""
NAMES_DRIVER = r"""
Set<String> size = Set.of(), old = Set.of(); String text = "a";
public void wait_(String a, String b) { size = new HashSet<>(List.of(a, faulty ? a : b));
  text = "*/ \134u0022 \n \u00e9\ud83d\ude00 %0041 ' # | ${name} \134\u00e9"; }
public void switch_() { old = size; size = Set.of(); }
public Set<String> gr\u00f6\u00dfe() { return size; }
public Set<String> notify_() { return old; }
public String new_() { return text; }
"""

# Only later calls show which way the coin fell.
HIDDEN = """
enum Side { Heads, Tails }
one sig Coin { var side: Side, var shown: lone Side }
pred toss { no Coin.shown' }
pred show { Coin.shown' = Coin.side and side' = side }
pred hide { no Coin.shown' and side' = side }
fact { no Coin.shown and always (toss or show or hide) }
"""
HIDDEN_DRIVER = """
boolean isHeads; String shown;
public void toss() { isHeads = !isHeads; shown = null; }
public void show() { shown = isHeads ? "Heads" : "Tails"; }
public void hide() { shown = null; isHeads ^= faulty; }
public Optional<String> shown() { return Optional.ofNullable(shown); }
"""

FRESH_ATOMS = """
var sig File {} var sig Trash in File {}
pred create[f: File] { f not in File and File' = File + f and Trash' = Trash }
pred delete[f: File] { f in File - Trash and Trash' = Trash + f and File' = File }
fact { no File and always ((some f: File' | create[f]) or (some f: File | delete[f])
  or (File' = File - Trash and no Trash' and some Trash)) }
"""
FRESH_ATOMS_DRIVER = """
Set<String> files = new HashSet<>(), trash = new HashSet<>();
public void create(String f) { if (!files.add(f)) throw new IllegalStateException(); }
public void delete(String f) { if (!trash.add(f)) throw new IllegalStateException(); }
public void otherStep() { files.removeAll(trash); trash.clear(); if (faulty) files.clear(); }
public Set<String> file() { return files; }
public Set<String> trash() { return trash; }
"""

COUNTER = """
one sig Counter { var n: Int }
pred up { Counter.n < TOP and Counter.n' = Counter.n.plus[1] }
pred down { Counter.n > 0 and Counter.n' = Counter.n.minus[1] }
fact { Counter.n = 0 and always (up or down) }
"""
COUNTER_DRIVER = """
int n;
public void up() { if (n == TOP) throw new IllegalStateException();
  n += faulty && n == BAD ? 2 : 1; }
public void down() { if (n == 0) throw new IllegalStateException(); n--; }
public int n() { return n; }
"""
WIDE = """
one sig Counter { var n: Int }
pred init { Counter.n = 5000000000 }
pred add[x: Int] { x in 1 + 2 and Counter.n < 5000000003 and Counter.n' = Counter.n.plus[x] }
pred step { add[1] or add[2] }
"""
WIDE_DRIVER = """
long n = setup.n();
public void add(long x) { n += faulty ? 1 : x; }
public long n() { return n; }
"""
# Each of its 1,024 transitions ends a run.
MANY = """
one sig Pair { var a, b: lone Int }
pred pick[x, y: Int] { no Pair.a and Pair.a' = x and Pair.b' = y }
fact { no a and no b and always (some x, y: Int | pick[x, y]) }
"""
MANY_DRIVER = """
Integer a, b;
public void pick(int x, int y) { a = x; b = faulty && x - y == 31 ? x : y; }
public Optional<Integer> a() { return Optional.ofNullable(a); }
public Optional<Integer> b() { return Optional.ofNullable(b); }
"""
LOCK = """
sig Thread {} var sig Inside in Thread {} var sig Ready in Thread {}
pred look[t: Thread] { no Inside and Ready' = Ready + t and Inside' = Inside }
pred enter[t: Thread] { t in Ready and Inside' = Inside + t and Ready' = Ready - t }
pred leave[t: Thread] { t in Inside and Inside' = Inside - t and Ready' = Ready }
fact { no Inside + Ready and always (some t: Thread | look[t] or enter[t] or leave[t]) }
check exclusive { always lone Inside } for 2
"""
LOCK_DRIVER = """
Set<String> inside = new HashSet<>();
public void look(String t) {}
public void enter(String t) { if (!faulty && !inside.isEmpty()) throw new IllegalStateException();
  inside.add(t); }
public void leave(String t) { inside.remove(t); }
public Set<String> inside() { return inside; }
"""


def counter(top, bad):
    return (each.replace("TOP", top).replace("BAD", bad) for each in (COUNTER, COUNTER_DRIVER))


CASES = {  # a model, the body of its driver, and the options
    "Types": (TYPES, TYPES_DRIVER, {"system": "for 2 but exactly 1 Shelf, exactly 2 Item"}),
    "Names": (NAMES, NAMES_DRIVER, {"system": "for 2"}),
    "Hidden": (HIDDEN, HIDDEN_DRIVER, {}),
    "Fresh": (FRESH_ATOMS, FRESH_ATOMS_DRIVER, {"refusals": True}),
    "Long": (*counter("2500", "2490"), {"refusals": True, "limit": 3000}),
    "Cut": (*counter("100", "15"), {"limit": 20}),
    "Many": (MANY, MANY_DRIVER, {"system": "for 5 Int"}),
    "Wide": (WIDE, WIDE_DRIVER, {"system": "init step"}),
    "Blind": (HIDDEN, "public void toss() {} public void show() {} public void hide() {}", {}),
    "Lock": (LOCK, LOCK_DRIVER, {"counterexample": "exclusive"}),
    "BlindLock": (LOCK, LOCK_DRIVER.partition("public Set")[0], {"counterexample": "exclusive"}),
}


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    for name, (model, body, options) in CASES.items():
        alloy_kernel.parse(model).testgen(package="p", name=name, **options).write(folder)
        parent = f"{name}ExclusiveRegression" if "counterexample" in options else f"{name}Tests"
        (folder / "p" / f"My{name}.java").write_text(f"""package p; import java.util.*;
            class My{name} extends {parent} {{
              final boolean faulty = Boolean.getBoolean("faulty");
              protected {name}Driver newDriver({name}Driver.Setup setup) {{
                return new {name}Driver() {{ {body} }};
              }}
            }}""")
    return Compiled(folder / "classes", folder)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Types", r"row\(\)\n +expected: \{Shelf\$0=\[Item\$., Item\$.\]\}"),
        ("Names", r"größe\(\)[\s\S]*line 5: .* // \*/ \\u000a @deprecated"),
        ("Hidden", r"after 3 calls[\s\S]*side = \w+ \(in the model; not observed\)"),
        ("Fresh", r"4\. otherStep\(\)\nfile\(\)"),
        ("Long", r"expected: 2491\n +observed: 2492"),
        ("Cut", r"after 16 calls"),
        ("Many", r"1\. pick\(15, -16\)"),
        ("Wide", r"1\. add\(2\)\nn\(\)\n +expected: 5000000002"),
        ("Lock", r"follows the counterexample[\s\S]*4\. enter\(.*\nThat breaks exclusive"),
    ],
)
def test_true_code_passes_and_faulty_code_fails(compiled, name, words):
    report = compiled.test(f"p.My{name}")
    assert report.is_green, report
    failures = compiled.test(f"p.My{name}", faulty="true").failures
    assert any(re.search(words, each) for each in failures), failures[:2]


@pytest.mark.parametrize(
    ("name", "reason"), [("Blind", "has no observer"), ("BlindLock", "observers [inside]")]
)
def test_a_test_that_could_see_nothing_is_skipped_and_no_pass(compiled, name, reason):
    report = compiled.test(f"p.My{name}")
    assert (report.passed, report.failures) == (0, [])
    assert reason in report.skipped[0]
