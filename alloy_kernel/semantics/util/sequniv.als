// The operations on `seq`: a relation from the indices 0, 1, 2, ... to elements.
module util/sequniv

open util/integer as ui

// The relation is a sequence: one element at each index from 0 up, with no gap.
pred isSeq[s: Int -> univ] {
  s in seq/Int -> lone univ
  (fun/next).(s.univ - 0) in s.univ
}

// The sequence has no element.
pred isEmpty[s: Int -> univ] { no s }

// Some element stands at more than one index.
pred hasDups[s: Int -> univ] { #(s.univ) > #(seq/Int.s) }

// The elements, as a set.
fun elems[s: Int -> univ]: set (Int.s) { seq/Int.s }

// The indices in use.
fun inds[s: Int -> univ]: set Int { s.univ }

// The element at index 0; none if the sequence is empty.
fun first[s: Int -> univ]: lone (Int.s) { 0.s }

// The element at the highest index; none if the sequence is empty.
fun last[s: Int -> univ]: lone (Int.s) { ui/max[s.univ].s }

// The highest index in use; none if the sequence is empty.
fun lastIdx[s: Int -> univ]: lone Int { ui/max[s.univ] }

// The lowest free index; none if the sequence is as long as the scope allows.
fun afterLastIdx[s: Int -> univ]: lone Int { ui/min[seq/Int - s.univ] }

// Every index at which e stands.
fun indsOf[s: Int -> univ, e: univ]: set Int { s.e }

// The lowest index of e; none if e is absent.
fun idxOf[s: Int -> univ, e: univ]: lone Int { ui/min[s.e] }

// The highest index of e; none if e is absent.
fun lastIdxOf[s: Int -> univ, e: univ]: lone Int { ui/max[s.e] }

// The sequence without its first element.
fun rest[s: Int -> univ]: s { (seq/Int <: fun/next).s }

// The sequence without its last element.
fun butlast[s: Int -> univ]: s { (seq/Int - ui/max[s.univ]) <: s }

// The sequence with e at its end; unchanged if it is already as long as the scope allows.
fun add[s: Int -> univ, e: univ]: s + (seq/Int -> e) { s + this/afterLastIdx[s] -> e }

// The sequence with e in place of the element at index i.
fun setAt[s: Int -> univ, i: Int, e: univ]: s + (seq/Int -> e) { s ++ (i -> e) }

// The sequence with e put in at index i. A full sequence loses its last element.
fun insert[s: Int -> univ, i: Int, e: univ]: s + (seq/Int -> e) {
  let kept = ui/prevs[i] <: s, moved = (ui/prev :> (i + ui/nexts[i])).s |
    seq/Int <: (kept + moved + i -> e)
}

// The sequence without the element at index i; later ones move down.
fun delete[s: Int -> univ, i: Int]: s {
  let kept = ui/prevs[i] <: s, moved = (ui/next :> ui/nexts[i]).s | kept + moved
}

// One sequence followed by another, cut at the greatest length that the scope allows.
fun append[front, back: Int -> univ]: front + back {
  some front
    implies front + this/distant[-1 fun/sub this/lastIdx[front]].back
    else back
}

// The elements at the indices from `from` to `to`, both included.
fun subseq[s: Int -> univ, from, to: Int]: s {
  (this/distant[from] :> (seq/Int - ui/nexts[to])).s
}

// Relates each index to the one that is `distance` higher.
private fun distant[distance: Int]: Int -> Int {
  { low, high: seq/Int | (high fun/sub low) = int[distance] }
}
