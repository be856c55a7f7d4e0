// Sequences as atoms of Seq. An operation is a predicate, and holds only if its result is in scope.
module util/sequence[elem]

open util/ordering[SeqIdx] as ord

// A place in a sequence. Its scope is the greatest length.
sig SeqIdx {}

// A sequence: one element at each index from the first up, with no gap.
sig Seq { seqElems: SeqIdx -> lone elem } { (ord/next).(seqElems.elem) in seqElems.elem }

// Two sequences with the same elements in the same order are one atom.
fact canonicalizeSeqs { all disj a, b: Seq | a.seqElems != b.seqElems }

// No sequence repeats an element.
pred noDuplicates { no s: Seq | this/hasDups[s] }

// Every sequence that fits the indices has an atom.
pred allExist {
  some empty: Seq | this/isEmpty[empty]
  all s: Seq | this/extendsBy[s, elem]
}

// The atoms are just the sequences that fit the indices and repeat no element.
pred allExistNoDuplicates {
  this/noDuplicates
  some empty: Seq | this/isEmpty[empty]
  all s: Seq | this/extendsBy[s, elem - this/elems[s]]
}

// Unless s is full, adding any of these elements gives a sequence that has an atom.
private pred extendsBy[s: Seq, additions: set elem] {
  SeqIdx in this/inds[s] or (all e: additions | some longer: Seq | this/add[s, e, longer])
}

// The lowest index there is.
fun firstIdx: SeqIdx { ord/first }

// The highest index there is.
fun finalIdx: SeqIdx { ord/last }

// The sequence has no element.
pred isEmpty[s: Seq] { no s.seqElems }

// Some element stands at more than one index.
pred hasDups[s: Seq] { this/size[s] > #(this/elems[s]) }

// The element at index i; none past the end.
fun at[s: Seq, i: SeqIdx]: lone elem { s.seqElems[i] }

// The elements, as a set.
fun elems[s: Seq]: set elem { s.seqElems[SeqIdx] }

// The indices in use.
fun inds[s: Seq]: set SeqIdx { s.seqElems.elem }

// The element at the lowest index; none if the sequence is empty.
fun first[s: Seq]: lone elem { s.seqElems[ord/first] }

// The element at the highest index; none if the sequence is empty.
fun last[s: Seq]: lone elem { s.seqElems[this/lastIdx[s]] }

// The highest index in use; none if the sequence is empty.
fun lastIdx[s: Seq]: lone SeqIdx { ord/max[this/inds[s]] }

// The lowest free index; none if the sequence is full.
fun afterLastIdx[s: Seq]: lone SeqIdx { ord/min[SeqIdx - this/inds[s]] }

// Every index at which e stands.
fun indsOf[s: Seq, e: elem]: set SeqIdx { s.seqElems.e }

// The lowest index of e; none if e is absent.
fun idxOf[s: Seq, e: elem]: lone SeqIdx { ord/min[s.seqElems.e] }

// The highest index of e; none if e is absent.
fun lastIdxOf[s: Seq, e: elem]: lone SeqIdx { ord/max[s.seqElems.e] }

// s begins with all of prefix.
pred startsWith[s, prefix: Seq] { this/inds[prefix] <: s.seqElems = prefix.seqElems }

// s is not empty, and result is s without its first element.
pred rest[s, result: Seq] { some s.seqElems and result.seqElems = (ord/next).(s.seqElems) }

// result is s with e at its end.
pred add[s: Seq, e: elem, result: Seq] {
  this/size[result] = (this/size[s] fun/add 1)
  this/at[result, this/afterLastIdx[s]] = e
  this/startsWith[result, s]
}

// result is s with e in place of the element at index i.
pred setAt[s: Seq, i: SeqIdx, e: elem, result: Seq] { s.seqElems ++ (i -> e) = result.seqElems }

// result is s with e put in at index i.
pred insert[s: Seq, i: SeqIdx, e: elem, result: Seq] {
  this/size[result] = (this/size[s] fun/add 1)
  this/at[result, i] = e
  ord/prevs[i] <: result.seqElems = ord/prevs[i] <: s.seqElems
  ord/nexts[i] <: result.seqElems = ord/nexts[i] <: (ord/prev).(s.seqElems)
}

// All of part stands in whole, beginning at index start.
pred copy[part, whole: Seq, start: SeqIdx] {
  all i: this/inds[part] | some j: SeqIdx {
    #(ord/prevs[j] - ord/prevs[start]) = #(ord/prevs[i])
    ord/gte[j, start] and this/at[whole, j] = this/at[part, i]
  }
}

// result is front followed by back.
pred append[front, back, result: Seq] {
  this/size[result] = (this/size[front] fun/add this/size[back])
  this/startsWith[result, front] and this/copy[back, result, this/afterLastIdx[front]]
}

// result holds the elements of s at the indices from `from` to `to`, both included.
pred subseq[s, result: Seq, from, to: SeqIdx] {
  this/size[result] = #((ord/prevs[to] + to) - ord/prevs[from])
  ord/lte[from, to] and this/copy[result, s, from]
}

// The length of the sequence.
private fun size[s: Seq]: Int { #(this/inds[s]) }
