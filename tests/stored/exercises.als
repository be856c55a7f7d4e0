sig Shelf { holds: set Book }
sig Book {}

fun homes[b: Book]: set Shelf { holds.b }

pred tidy { all b: Book | lone homes[b] }
run tidy for 3

pred shares[a, b: Shelf] { some a.holds & b.holds }
run shares for 3
