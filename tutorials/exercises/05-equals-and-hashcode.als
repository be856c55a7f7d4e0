// The exercises of lesson 5. Each predicate that a `run` names is an answer: no peeking.

sig Item { below: set Item }

pred asymmetric { no below & ~below }
run asymmetric for 4

pred belowIsTransitive { below.below in below }
run belowIsTransitive for 4

pred tiesAgree { all a: Item, b: Item - a.below - below.a | a.below = b.below }
run tiesAgree for 4
