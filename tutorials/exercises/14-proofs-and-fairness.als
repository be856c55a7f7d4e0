// The exercises of lesson 14. Each predicate that a `run` names is an answer: no peeking.

sig Worker {}
var sig Writing in Worker {}
one sig Lease { var holder: lone Worker, var age: Int }

// As the lesson left them, for answers to use.

pred canAcquire[w: Worker] { no Lease.holder and w not in Writing }

pred acquire[w: Worker] {
  canAcquire[w]
  Lease.holder' = w and Lease.age' = 0 and Writing' = Writing + w
}

pred release[w: Worker] {
  w in Writing
  Lease.holder' = Lease.holder - w and age' = age and Writing' = Writing - w
}

pred tick {
  some Lease.holder and Lease.age < 12
  holder' = holder and Lease.age' = Lease.age.plus[1] and Writing' = Writing
}

pred expire {
  some Lease.holder and Lease.age = 12
  no holder' and age' = age and Writing' = Writing - Lease.holder
}

pred rest { holder' = holder and age' = age and Writing' = Writing }

pred init { no holder and Lease.age = 0 and no Writing }

pred step { tick or expire or rest or some w: Worker | acquire[w] or release[w] }

pred oneWriter { lone Writing }

pred writerHolds { Writing in Lease.holder }

pred timePasses { always (some Lease.holder implies eventually not rest) }

pred weaklyFair[w: Worker] {
  (eventually always canAcquire[w]) implies always eventually acquire[w]
}

pred everyoneGetsTurns { all w: Worker | always eventually w in Writing }

pred stronglyFair[w: Worker] {
  (always eventually canAcquire[w]) implies always eventually acquire[w]
}

// The answers.

pred ageInRange { not (Lease.age < 0 or Lease.age > 12) }
run ageInRange for 1 but 5 Int, 2 steps

pred starves[w: Worker] { not always eventually w in Writing }
run starves for 2 but 5 Int, 4 steps

pred releaseIsFair[w: Worker] { always eventually w not in Writing }
run releaseIsFair for 2 but 5 Int, 4 steps
