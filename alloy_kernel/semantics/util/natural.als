// The numbers 0, 1, 2, ... as ordered atoms. A result beyond the scope of Natural is none.
module util/natural

private open util/ordering[Natural] as ord

// A natural number. Its scope says how many there are.
sig Natural {}

// The least natural number.
one sig Zero in Natural {}

// The number after Zero.
lone sig One in Natural {}

fact { Zero = ord/first and ord/first.(ord/next) in One }

// The number that an atom stands for.
private fun rank[n: Natural]: Int { #(ord/prevs[n]) }

// The number above n.
fun inc[n: Natural]: lone Natural { n.(ord/next) }

// The number below n; none for Zero.
fun dec[n: Natural]: lone Natural { (ord/next).n }

// The sum.
fun add[a, b: Natural]: lone Natural { { n: Natural | rank[n] = (rank[a] fun/add rank[b]) } }

// The difference; none if b is the greater.
fun sub[a, b: Natural]: lone Natural { { n: Natural | rank[n] = (rank[a] fun/sub rank[b]) } }

// The product.
fun mul[a, b: Natural]: lone Natural { { n: Natural | rank[n] = (rank[a] fun/mul rank[b]) } }

// The number that gives a when multiplied by b; none if b does not divide a.
fun div[a, b: Natural]: lone Natural { { n: Natural | (rank[n] fun/mul rank[b]) = rank[a] } }

// a is less than b.
pred lt[a, b: Natural] { ord/lt[a, b] }

// a is at most b.
pred lte[a, b: Natural] { ord/lte[a, b] }

// a is greater than b.
pred gt[a, b: Natural] { ord/gt[a, b] }

// a is at least b.
pred gte[a, b: Natural] { ord/gte[a, b] }

// The least number of a set; none if it is empty.
fun min[among: set Natural]: lone Natural { ord/min[among] }

// The greatest number of a set; none if it is empty.
fun max[among: set Natural]: lone Natural { ord/max[among] }
