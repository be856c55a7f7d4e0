// The exercises of lesson 6. Each predicate that a `run` names is an answer: no peeking.

sig Node { next: lone Node }
sig List { head: lone Node }

pred inList[l: List, n: Node] { l -> n in head.*next }
run inList for 5 but 2 List

pred walkEnds[l: List] { no l.head or some n: l.head.*next | no n.next }
run walkEnds for 5 but 2 List

pred nothingShared { all n: Node | lone head.*next.n }
run nothingShared for 5 but 3 List
