// The exercises of lesson 4. Each predicate that a `run` names is an answer: no peeking.

sig Sweater {}
sig Order { item: one Sweater }
sig Shop { shelf: set Sweater, paid: set Order }

pred nothingLost[s: Shop] { all w: Sweater | w in s.shelf or w in s.paid.item }
run nothingLost for 3

pred refund[old: Shop, o: Order, new: Shop] {
  o in old.paid
  new.paid = old.paid - o
  new.shelf = old.shelf + o.item
}
run refund for 3

pred restock[old: Shop, w: Sweater, new: Shop] {
  w not in old.shelf + old.paid.item
  new.shelf = old.shelf + w
  new.paid = old.paid
}
run restock for 3
