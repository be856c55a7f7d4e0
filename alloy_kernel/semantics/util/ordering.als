// Lines up the atoms of a signature. That signature then has exactly as many atoms as its scope.
module util/ordering[exactly elem]

private one sig Ord {
  First: set elem,
  Next: elem -> elem
} {
  pred/totalOrder[elem, First, Next]
}

// The atom that comes before all others.
fun first: one elem { Ord.First }

// The atom that comes after all others.
fun last: one elem { elem - Ord.Next.elem }

// Relates each atom but the last to the one just after it.
fun next: elem -> elem { Ord.Next }

// Relates each atom but the first to the one just before it.
fun prev: elem -> elem { ~(Ord.Next) }

// All the atoms after a.
fun nexts[a: elem]: set elem { a.^(Ord.Next) }

// All the atoms before a.
fun prevs[a: elem]: set elem { (^(Ord.Next)).a }

// a comes before b.
pred lt[a, b: elem] { a in this/prevs[b] }

// a is b, or comes before it.
pred lte[a, b: elem] { a in this/prevs[b] or a = b }

// a comes after b.
pred gt[a, b: elem] { a in this/nexts[b] }

// a is b, or comes after it.
pred gte[a, b: elem] { a in this/nexts[b] or a = b }

// The earlier of two atoms.
fun smaller[a, b: elem]: elem { a in this/prevs[b] implies a else b }

// The later of two atoms.
fun larger[a, b: elem]: elem { a in this/prevs[b] implies b else a }

// The earliest atom of a set; none if it is empty.
fun min[among: set elem]: lone elem { among - this/nexts[among] }

// The latest atom of a set; none if it is empty.
fun max[among: set elem]: lone elem { among - this/prevs[among] }

// Each atom splits the others into those before it and those after it.
assert correct {
  all a: elem | this/prevs[a] = elem - a - this/nexts[a]
}
