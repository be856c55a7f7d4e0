// Saved from a notebook by alloy-kernel, under ints=exact timeout=none explain=on

open util/ordering[Shelf]

// cell 1
sig Shelf { holds: set Book }
sig Book {}

// cell 2
fact onePlace { all b: Book | lone holds.b }  // « rangé »

// cell 3
pred stocked { some first.holds }
run stocked for 2

// cell 5
check unshared {
all disj a, b: Shelf | no a.holds & b.holds
} for 3

// cell 6
check allShelved { Book in Shelf.holds } for 2 expect 1
