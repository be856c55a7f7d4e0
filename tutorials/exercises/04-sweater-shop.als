// The exercises of lesson 4. Each predicate that a `run` names is an answer: no peeking.

sig Sweater {}
sig Order { item: one Sweater }
sig Shop { shelf: set Sweater, paid: set Order }

// As the lesson left them, for answers to use.

pred checkout[old: Shop, o: Order, new: Shop] {
  o not in old.paid
  o.item in old.shelf                // the new guard
  new.paid = old.paid + o
  new.shelf = old.shelf - o.item
}

pred soldAtMostOnce[s: Shop] {
  all w: Sweater | lone s.paid & item.w
}

pred opening[s: Shop] {
  s.shelf = Sweater
  no s.paid
}

pred healthy[s: Shop] {
  soldAtMostOnce[s]
  no s.shelf & s.paid.item           // what is sold is off the shelf
}

// The answers.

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
