// Arithmetic and comparison. Every module opens this one without saying so.
module util/integer

// The sum of two integers (`a + b` is their union).
fun plus[a, b: Int]: Int { a fun/add b }

// Another name for plus.
fun add[a, b: Int]: Int { a fun/add b }

// The difference of two integers (`a - b` is the difference of two sets).
fun minus[a, b: Int]: Int { a fun/sub b }

// Another name for minus.
fun sub[a, b: Int]: Int { a fun/sub b }

// The product of two integers.
fun mul[a, b: Int]: Int { a fun/mul b }

// The quotient, rounded toward zero as in Java.
fun div[a, b: Int]: Int { a fun/div b }

// What div leaves over. It has the sign of a, like Java's %.
fun rem[a, b: Int]: Int { a fun/rem b }

// The integer with the opposite sign.
fun negate[a: Int]: Int { 0 fun/sub a }

// -1, 0 or 1, as the integer is negative, zero or positive.
fun signum[a: Int]: Int { a > 0 implies 1 else (a < 0 implies -1 else 0) }

// Both have one value. Unlike `=`, this sums a set first.
pred eq[a, b: Int] { int[a] = int[b] }

// a is less than b.
pred lt[a, b: Int] { a < b }

// a is at most b.
pred lte[a, b: Int] { a <= b }

// a is greater than b.
pred gt[a, b: Int] { b < a }

// a is at least b.
pred gte[a, b: Int] { b <= a }

// The integer is 0.
pred zero[a: Int] { a = 0 }

// The integer is above 0.
pred pos[a: Int] { 0 < a }

// The integer is below 0.
pred neg[a: Int] { a < 0 }

// The integer is 0 or below.
pred nonpos[a: Int] { a <= 0 }

// The integer is 0 or above.
pred nonneg[a: Int] { 0 <= a }

// The greater of two integers.
fun larger[a, b: Int]: Int { b <= a implies int[a] else int[b] }

// The lesser of two integers.
fun smaller[a, b: Int]: Int { b <= a implies int[b] else int[a] }

// The least integer of the bit width.
fun min: one Int { fun/min }

// The greatest integer of the bit width.
fun max: one Int { fun/max }

// Relates each integer but the greatest to the one above it.
fun next: Int -> Int { fun/next }

// Relates each integer but the least to the one below it.
fun prev: Int -> Int { ~(fun/next) }

// The integers of the bit width above a.
fun nexts[a: Int]: set Int { { i: Int | some j: a & Int | j < i } }

// The integers of the bit width below a.
fun prevs[a: Int]: set Int { { i: Int | some j: a & Int | i < j } }

// The least integer of a set; none if it is empty.
fun min[among: set Int]: lone Int { among - { i: among & Int | some j: among & Int | j < i } }

// The greatest integer of a set; none if it is empty.
fun max[among: set Int]: lone Int { among - { i: among & Int | some j: among & Int | i < j } }

// How many atoms come before an atom along a successor relation.
fun elem2int[atom: univ, successor: univ -> univ]: lone Int { #((^successor).atom) }

// The member of a set that has `position` atoms before it along a successor relation.
fun int2elem[position: Int, successor: univ -> univ, among: set univ]: lone among {
  { atom: among | this/elem2int[atom, successor] = int[position] }
}
