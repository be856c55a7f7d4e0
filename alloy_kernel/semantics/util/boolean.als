// Truth values as atoms, for a field to hold. A formula is not one of them: test with isTrue.
module util/boolean

// True or False.
abstract sig Bool {}

// The two truth values.
one sig True, False extends Bool {}

// The value is True.
pred isTrue[b: Bool] { no b - True }

// The value is False.
pred isFalse[b: Bool] { no b - False }

// The other truth value.
fun Not[b: Bool]: Bool { (True + False) - b }

// True if both are.
fun And[a, b: Bool]: Bool { no (a + b) - True implies True else False }

// True if either is.
fun Or[a, b: Bool]: Bool { some (a + b) & True implies True else False }

// True if they differ.
fun Xor[a, b: Bool]: Bool { some Bool - a - b implies False else True }

// True unless both are.
fun Nand[a, b: Bool]: Bool { some (a + b) & False implies True else False }

// True if neither is.
fun Nor[a, b: Bool]: Bool { no (a + b) - False implies True else False }
