// The exercises of lesson 15. Each predicate that a `run` names is an answer: no peeking.

sig Order {}
var sig Paid, Shipped in Order {}

// As the lesson left them, for answers to use.

pred pay[o: Order] {
  o not in Paid
  Paid' = Paid + o and Shipped' = Shipped
}

pred ship[o: Order] {
  o in Paid - Shipped
  Shipped' = Shipped + o and Paid' = Paid
}

pred cancel[o: Order] {
  o in Paid
  o not in Shipped
  Paid' = Paid - o and Shipped' = Shipped
}

pred rest { Paid' = Paid and Shipped' = Shipped }

pred init { no Paid and no Shipped }

pred step { rest or some o: Order | pay[o] or ship[o] or cancel[o] }

pred nothingIsFree { Shipped in Paid }

// The answers.

pred takeBack[o: Order] { o in Shipped and Shipped' = Shipped - o and Paid' = Paid - o }
run takeBack for 3 but 3 steps

pred shipAll { Paid not in Shipped and Shipped' = Shipped + Paid and Paid' = Paid }
run shipAll for 3 but 3 steps

pred staysShipped { always all o: Shipped | always o in Shipped }
run staysShipped for 3 but 4 steps
