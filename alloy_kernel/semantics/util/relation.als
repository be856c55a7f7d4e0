// The usual properties of a binary relation r, some of them over a set s.
module util/relation

// The atoms in the first column.
fun dom[r: univ -> univ]: set (r.univ) { r.univ }

// The atoms in the second column.
fun ran[r: univ -> univ]: set (univ.r) { univ.r }

// Each member of s maps to at least one atom.
pred total[r: univ -> univ, s: set univ] { no source: s | no source.r }

// Each member of s maps to at most one atom.
pred functional[r: univ -> univ, s: set univ] { all source: s | lone r[source] }

// Each member of s maps to exactly one atom.
pred function[r: univ -> univ, s: set univ] { all source: s | one r[source] }

// At least one atom maps to each member of s.
pred surjective[r: univ -> univ, s: set univ] { no target: s | no r.target }

// At most one atom maps to each member of s.
pred injective[r: univ -> univ, s: set univ] { all target: s | lone r.target }

// Exactly one atom maps to each member of s.
pred bijective[r: univ -> univ, s: set univ] { all target: s | one r.target }

// Each source maps to exactly one atom, and exactly one atom maps to each target.
pred bijection[r: univ -> univ, sources, targets: set univ] {
  this/function[r, sources]
  this/bijective[r, targets]
}

// Each member of s maps to itself.
pred reflexive[r: univ -> univ, s: set univ] { no (iden :> s) - r }

// No atom maps to itself.
pred irreflexive[r: univ -> univ] { no r & iden }

// Each pair is also there in reverse.
pred symmetric[r: univ -> univ] { r in ~r }

// No two different atoms map to each other.
pred antisymmetric[r: univ -> univ] { no (r & ~r) - iden }

// What two steps reach, one step reaches.
pred transitive[r: univ -> univ] { no r.r - r }

// No member of s can reach itself.
pred acyclic[r: univ -> univ, s: set univ] { no start: s | start -> start in ^r }

// Any two different members of s are related, one way or the other.
pred complete[r: univ -> univ, s: univ] { all a: s | s - a in a.r + r.a }

// Reflexive over s, and transitive.
pred preorder[r: univ -> univ, s: set univ] { this/transitive[r] and this/reflexive[r, s] }

// A symmetric preorder.
pred equivalence[r: univ -> univ, s: set univ] { this/symmetric[r] and this/preorder[r, s] }

// An antisymmetric preorder.
pred partialOrder[r: univ -> univ, s: set univ] { this/antisymmetric[r] and this/preorder[r, s] }

// A partial order in which any two members of s are related.
pred totalOrder[r: univ -> univ, s: set univ] { this/complete[r, s] and this/partialOrder[r, s] }
