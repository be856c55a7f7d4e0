// The exercises of lesson 8. Each predicate that a `run` names is an answer: no peeking.

sig Connection {}
var sig Idle in Connection {}
sig Client { var lease: lone Connection }
var sig Working in Client {}

// As the lesson left them, for answers to use.

pred borrow[c: Client, n: Connection] {
  c not in Working and n in Idle     // guard
  Idle' = Idle - n                   // effects
  Working' = Working + c
  lease' = lease ++ c -> n
}

pred close[c: Client] {
  some c.lease
  Idle' = Idle + c.lease
  Working' = Working - c
  lease' = lease - c -> Connection   // the wrapper forgets
}

pred rest { Idle' = Idle and Working' = Working and lease' = lease }

pred init { Idle = Connection and no Working and no lease }

pred step {
  (some c: Client, n: Connection | borrow[c, n])
  or (some c: Client | close[c])
  or rest
}

pred clientsClose {
  all c: Client | always (c in Working implies eventually close[c])
}

// The answers.

pred neverIdleAndLeased { always no lease.Idle }
run neverIdleAndLeased for 2 but 5 steps

pred everyoneFinishes { all c: Client | always eventually c not in Working }
run everyoneFinishes for 2 but 5 steps

pred leaseIsStable { always all c: Working & Working' | c.lease' = c.lease }
run leaseIsStable for 2 but 5 steps
