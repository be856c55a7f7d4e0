// Picks and reorders the columns of a relation that has three.
module util/ternary

// The atoms in the first column.
fun dom[r: univ -> univ -> univ]: set (r.univ.univ) { r.univ.univ }

// The atoms in the second column.
fun mid[r: univ -> univ -> univ]: set (univ.r.univ) { univ.r.univ }

// The atoms in the third column.
fun ran[r: univ -> univ -> univ]: set (r[univ][univ]) { r[univ][univ] }

// The first and second columns.
fun select12[r: univ -> univ -> univ]: r.univ { r.univ }

// The second and third columns.
fun select23[r: univ -> univ -> univ]: r[univ] { r[univ] }

// The first and third columns.
fun select13[r: univ -> univ -> univ]: r.univ.univ -> r[univ][univ] {
  { a: this/dom[r], c: this/ran[r] | c in r[a][univ] }
}

// The relation with its first and second columns swapped.
fun flip12[r: univ -> univ -> univ]: univ.r.univ -> r.univ.univ -> r[univ][univ] {
  { b: this/mid[r], a: this/dom[r], c: this/ran[r] | c in r[a][b] }
}

// The relation with its first and third columns swapped.
fun flip13[r: univ -> univ -> univ]: r[univ][univ] -> univ.r.univ -> r.univ.univ {
  { c: this/ran[r], b: this/mid[r], a: this/dom[r] | c in r[a][b] }
}

// The relation with its second and third columns swapped.
fun flip23[r: univ -> univ -> univ]: r.univ.univ -> r[univ][univ] -> univ.r.univ {
  { a: this/dom[r], c: this/ran[r], b: this/mid[r] | c in r[a][b] }
}
