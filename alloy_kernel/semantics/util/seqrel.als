// Sequences as relations from the ordered signature SeqIdx to elements.
module util/seqrel[elem]

open util/integer
open util/ordering[SeqIdx] as ord

// A place in a sequence. Its scope is the greatest length.
sig SeqIdx {}

// The lowest index there is.
fun firstIdx: SeqIdx { ord/first }

// The highest index there is.
fun finalIdx: SeqIdx { ord/last }

// The relation is a sequence: one element at each index from the first up, with no gap.
pred isSeq[s: SeqIdx -> elem] {
  s in SeqIdx -> lone elem
  (ord/next).(s.elem) in s.elem
}

// The sequence has no element.
pred isEmpty[s: SeqIdx -> elem] { no s }

// Some element stands at more than one index.
pred hasDups[s: SeqIdx -> elem] { #(s.elem) > #(SeqIdx.s) }

// The elements, as a set.
fun elems[s: SeqIdx -> elem]: set elem { s[SeqIdx] }

// The indices in use.
fun inds[s: SeqIdx -> elem]: set SeqIdx { s.elem }

// The element at the lowest index; none if the sequence is empty.
fun first[s: SeqIdx -> elem]: lone elem { (ord/first).s }

// The element at the highest index; none if the sequence is empty.
fun last[s: SeqIdx -> elem]: lone elem { ord/max[s.elem].s }

// The highest index in use; none if the sequence is empty.
fun lastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/max[s.elem] }

// The lowest free index; none if the sequence is full.
fun afterLastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/min[SeqIdx - s.elem] }

// Every index at which e stands.
fun indsOf[s: SeqIdx -> elem, e: elem]: set SeqIdx { s.e }

// The lowest index of e; none if e is absent.
fun idxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/min[s.e] }

// The highest index of e; none if e is absent.
fun lastIdxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/max[s.e] }

// The sequence without its first element.
fun rest[s: SeqIdx -> elem]: SeqIdx -> elem { s[ord/next] }

// The sequence without its last element.
fun butlast[s: SeqIdx -> elem]: SeqIdx -> elem { (SeqIdx - ord/max[s.elem]) <: s }

// The sequence with e at its end; unchanged if it is full.
fun add[s: SeqIdx -> elem, e: elem]: SeqIdx -> elem { s + this/afterLastIdx[s] -> e }

// The sequence with e in place of the element at index i.
fun setAt[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem { s ++ (i -> e) }

// The sequence with e put in at index i. A full sequence loses its last element.
fun insert[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem {
  let kept = ord/prevs[i] <: s, moved = (ord/prev :> (i + ord/nexts[i])).s | kept + moved + i -> e
}

// The sequence without the element at index i; later ones move down.
fun delete[s: SeqIdx -> elem, i: SeqIdx]: SeqIdx -> elem {
  let kept = ord/prevs[i] <: s, moved = (ord/next :> ord/nexts[i]).s | kept + moved
}

// One sequence followed by another, cut when full. An empty front leaves the first index free.
fun append[front, back: SeqIdx -> elem]: SeqIdx -> elem {
  front + this/distant[-1 fun/sub this/rank[this/lastIdx[front]]].back
}

// The elements at the indices from `from` to `to`, both included.
fun subseq[s: SeqIdx -> elem, from, to: SeqIdx]: SeqIdx -> elem {
  (this/distant[this/rank[from]] :> (SeqIdx - ord/nexts[to])).s
}

// How many indices come before i.
private fun rank[i: SeqIdx]: Int { #(ord/prevs[i]) }

// Relates each index to the one that is `distance` higher.
private fun distant[distance: Int]: SeqIdx -> SeqIdx {
  { low, high: SeqIdx | (this/rank[high] fun/sub this/rank[low]) = int[distance] }
}
