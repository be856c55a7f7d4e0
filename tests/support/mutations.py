"""Models with tokens dropped, doubled, swapped or replaced."""

from itertools import pairwise

from alloy_kernel.syntax.lexer import KEYWORDS, tokenize

MODELS = [
    """
    module shop[exactly Day]
    open util/ordering[Day] as days
    abstract sig Item { price: one Int, disj parts, spares: set Item, sold: Day lone -> Buyer }
    one sig Hat, Scarf extends Item { cheap = { i: Item | i.@price < price } } { this !in parts }
    private sig Buyer { wishes: seq Item, name: disj lone String, parts: set Buyer }
    sig Regular in Buyer {}
    enum Size { Small, Large }
    let both[p, a, b] { p[a] and p[b] }
    fun Item.total: Int { sum i: this.^parts | plus[i.price, -1] }
    pred fresh[i: Item] { no i.sold[days/first] => #i.parts >= 2 else i.^parts in Hat + Scarf }
    pred sell[i, i': Item, b: Buyer] { i'.sold = i.sold ++ last -> b  b.wishes.first = i }
    fact "named" { both[fresh, Hat, Scarf] all disj a, b: Buyer | a.name != "x" or disj[a, b] }
    assert safe { let r = (Item <: parts) :> Hat | no iden & ~r }
    sold: run sell for 3 but exactly 2 Buyer, 5 Int, 2 seq expect 1
    check safe for 2..4 Item, 3 Day, 3 Buyer
    """,
    """
    var sig File { var link: lone File }
    var sig Trash in File {}
    pred delete[f: File] { f not in Trash; Trash' = Trash + f }
    pred stutter { all x: File$.fields | x.value' = x.value }
    fact { no Trash and always (stutter or (some f: File | f.delete)) }
    check { all f: File | f in Trash since (once no f.link) iff eventually 1 fun/add 2 = int[3] }
    for 3 but 1..5 steps
    """,
]
_STRANGERS = [*sorted(KEYWORDS), *"(){}[],.:|;'@#~^*&+-=<\"/$", "->", "none", "univ", "this", "0"]


def mutated(text, random):
    tokens = tokenize(text)[:-1]
    starts = [token.start for token in tokens] + [len(text)]
    words = [text[start:end] for start, end in pairwise(starts)]
    for _ in range(random.choice([1, 1, 2, 4])):
        here, there = random.randrange(len(words)), random.randrange(len(words))
        alike = [i for i, token in enumerate(tokens) if token.kind == tokens[here].kind]
        match random.randrange(7):
            case 0:
                words[here] = ""
            case 1:
                words[here] = f"{words[here]} {words[here]}"
            case 2:
                words[here], words[there] = words[there], words[here]
            case 3:
                words[here] = f" {random.choice(_STRANGERS)} "
            case 4:
                words[here:] = [""] * (len(words) - here) if random.random() < 0.3 else words[here:]
            case _:
                words[here] = words[random.choice(alike)]  # mostly parses, so reaches the types
    return "".join(words)
