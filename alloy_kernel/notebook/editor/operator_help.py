"""What Shift-Tab says of an operator or a keyword: its meaning, and an example."""

# The keys are the lexer's spellings, so `&&` is found under "and".
OPERATORS: dict[str, tuple[str, str]] = {
    ".": (
        "Join: matches the last column on the left with the first on the right, and drops both.",
        "ann.follows  // those whom ann follows\nfollows.ann  // those who follow ann",
    ),
    "[": (
        "Box join, or a call: `r[a]` is `a.r`, and `f[a, b]` calls the function or predicate f.",
        "m.entries[key]  // key.(m.entries)",
    ),
    "->": (
        "Product: every tuple on the left followed by every tuple on the right.",
        "key -> value  // one pair\nentries: Key -> lone Value  // at most one value for a key",
    ),
    "+": ("Union. It does not add: for that, write `plus[a, b]`.", "Cat + Dog"),
    "-": ("Difference. It does not subtract: for that, write `minus[a, b]`.", "User - Admin"),
    "&": ("Intersection: the tuples that are on both sides.", "ann.follows & bob.follows"),
    "++": (
        "Override: the union, in which the right side wins where both start with one atom.",
        "m.entries ++ key -> value",
    ),
    "<:": ("Domain restriction: the tuples that start in the set.", "Admin <: follows"),
    ":>": ("Range restriction: the tuples that end in the set.", "follows :> Admin"),
    "~": ("Transpose: a binary relation, backwards.", "ann.~follows  // ann's followers"),
    "^": ("Transitive closure: one step or more.", "n not in n.^next  // no cycle through n"),
    "*": ("Reflexive transitive closure: zero steps or more.", "Node in head.*next"),
    "#": ("The number of tuples.", "#ann.follows > 2"),
    "'": ("The value in the next state.", "(c.count)' = plus[c.count, 1]"),
    "@": ("In a signature's own fact: the whole field, with no `this.`.", "this in next.@prev"),
    "in": ("Subset, which for one atom is membership.", "ann in bob.follows"),
    "=": ("Both sides hold the same tuples. It assigns nothing.", "follows = ~follows"),
    "!=": ("The two sides differ.", "m.sender != m.recipient"),
    "!in": ("Not a subset.", "u not in u.follows"),
    "<": ("Compares numbers, as `>`, `<=` and `>=` do. A set counts as its sum.", "#Node < 3"),
    "<<": ("Shifts a number's bits, as `>>` and `>>>` do the other way.", "1 << 2 = 4"),
    "and": ("Both hold. Also `&&`; the lines of a block are joined so too.", "some A and no B"),
    "or": ("At least one holds. Also `||`.", "no n.next or n.next != n"),
    "not": ("The formula does not hold. Also `!`.", "not (ann in Admin)"),
    "implies": (
        "If the left holds, so does the right. Also `=>`. With `else`, it chooses.",
        "some A implies some B\nsome n.next implies n.next else n",
    ),
    "iff": ("Both hold, or neither does. Also `<=>`.", "no A iff no B"),
    "all": ("For every binding.", "all u: User | u not in u.follows"),
    "some": ("At least one: tuple, binding or atom.", "some follows\nsome u: User | no u.follows"),
    "no": ("Not one: tuple or binding.", "no follows\nno u: User | u in u.follows"),
    "one": ("Exactly one: tuple, binding or atom.", "one n.next\none sig Root extends Node {}"),
    "lone": ("At most one: tuple, binding or atom.", "lone n.next\nsig Node { next: lone Node }"),
    "set": ("Any number of atoms.", "sig User { follows: set User }"),
    "seq": ("A sequence: a map from the indices 0, 1, … to atoms.", "sig Queue { jobs: seq Job }"),
    "disj": ("Pairwise disjoint, so for atoms: different.", "all disj a, b: User | a.id != b.id"),
    "sum": ("Adds up a number for each binding.", "sum i: Item | i.price"),
    "let": ("Names an expression.", "let friends = ann.follows | ann not in friends"),
    "univ": ("The set of all atoms.", "follows.univ  // those who follow anyone"),
    "none": ("The empty set.", "ann.follows = none"),
    "iden": ("Every atom, paired with itself.", "no iden & follows"),
    "this": ("The receiver, or the atom that a signature's fact is about.", "this.entries"),
    "Int": ("The integer atoms. A scope gives their bit width.", "run {} for 3 but 6 Int"),
    "String": ("The strings that the model spells out.", "sig User { name: String }"),
    "always": ("In this state and every later one.", "always lone holder"),
    "eventually": ("In this state or a later one.", "eventually no waiting"),
    "after": ("In the next state.", "acquire implies after some holder"),
    "until": ("The right holds some time, and the left until then.", "some waiting until done"),
    "releases": ("The right holds up to and at the left, or for ever.", "done releases locked"),
    "historically": ("In this state and every earlier one.", "historically no holder"),
    "once": ("In this state or an earlier one.", "release implies once acquire"),
    "before": ("In the previous state. False in the first.", "release implies before locked"),
    "since": ("The right once held, and the left ever after.", "locked since acquire"),
    "triggered": ("The right has held from the left on, or always.", "acquire triggered locked"),
    ";": ("The left now, and the right in the next state.", "acquire ; release"),
    "var": ("Lets a signature or a field change from state to state.", "var sig Held in Lock {}"),
    "sig": ("A set of atoms, and the relations that start in it.", "sig Node { next: lone Node }"),
    "abstract": ("Has no atoms but those of the signatures that extend it.", "abstract sig Pet {}"),
    "extends": ("A subset, disjoint from the others that extend it.", "sig Cat extends Pet {}"),
    "enum": ("A fixed, ordered set of named atoms.", "enum Light { Red, Amber, Green }"),
    "fact": ("Holds in every instance of every command.", "fact { no iden & follows }"),
    "pred": (
        "A named formula, which holds only where it is used.",
        "pred idle[u: User] { no u.jobs }",
    ),
    "fun": ("A named expression.", "fun fans[u: User]: set User { follows.u }"),
    "assert": ("A claim, for `check` to test.", "assert Mutual { follows = ~follows }"),
    "run": ("Looks for an instance of the facts and a formula.", "run { some follows } for 4"),
    "check": ("Looks for a counterexample to a claim.", "check Mutual for 4"),
    "for": ("The scope: how many atoms each signature may have.", "for 3 but exactly 2 User"),
    "expect": ("States the verdict: 1 if something is found, 0 if not.", "check Mutual expect 0"),
    "open": ("Brings in a module.", "open util/ordering[State]"),
}
_DESCRIBED_WITH = {
    "]": "[",
    "else": "implies",
    "but": "for",
    "exactly": "for",
    **dict.fromkeys((">", "<=", ">="), "<"),
    **dict.fromkeys((">>", ">>>"), "<<"),
}


def describe_operator(spelling: str) -> str | None:
    entry = OPERATORS.get(_DESCRIBED_WITH.get(spelling, spelling))
    if entry is None:
        return None
    meaning, example = entry
    return f"{spelling}\n{meaning}\n\n" + "\n".join(f"    {line}" for line in example.split("\n"))
