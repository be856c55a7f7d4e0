// The exercises of lesson 10. Each predicate that a `run` names is an answer: no peeking.

sig Thread { waitsFor: lone Lock }
sig Lock { holder: lone Thread, rank: one Int }

pred neverWaitsForItself { no t: Thread | t in t.waitsFor.holder }
run neverWaitsForItself for 3

pred deadlocked { some l: Lock | l in l.^(holder.waitsFor) }
run deadlocked for 4

pred locksInOrder { all held: Lock, wanted: held.holder.waitsFor | wanted.rank > held.rank }
run locksInOrder for 3
