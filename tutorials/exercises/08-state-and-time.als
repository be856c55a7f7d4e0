// The exercises of lesson 8. Each predicate that a `run` names is an answer: no peeking.

sig Connection {}
var sig Idle in Connection {}
sig Client { var lease: lone Connection }
var sig Working in Client {}

pred neverIdleAndLeased { always no lease.Idle }
run neverIdleAndLeased for 2 but 5 steps

pred everyoneFinishes { all c: Client | always eventually c not in Working }
run everyoneFinishes for 2 but 5 steps

pred leaseIsStable { always all c: Working & Working' | c.lease' = c.lease }
run leaseIsStable for 2 but 5 steps
