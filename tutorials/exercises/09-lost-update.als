// The exercises of lesson 9. Each predicate that a `run` names is an answer: no peeking.

enum Line { Read, Lock, Write, Unlock, Done }
sig Thread { var at: one Line, var copy: set Thread }
one sig Bus { var listeners: set Thread }
var lone sig Owner in Thread {}

// As the lesson left them, for answers to use.

pred goes[t: Thread, from, to: Line] {
  t.at = from
  at' = at ++ t -> to
}

pred read[t: Thread, next: Line] {
  goes[t, Read, next]
  copy' = copy + t -> Bus.listeners
  listeners' = listeners and Owner' = Owner
}

pred write[t: Thread] {
  goes[t, Write, Unlock]
  Bus.listeners' = t.copy + t
  copy' = copy and Owner' = Owner
}

pred finished { Thread.at = Done }

pred stop { finished and at' = at and Owner' = Owner and sameData }

pred init { Thread.at = Lock and no copy and no listeners and no Owner }

pred step {
  stop or some t: Thread | lock[t, Read] or read[t, Write] or write[t] or unlock[t]
}

pred sameData { copy' = copy and listeners' = listeners }

pred lock[t: Thread, next: Line] {
  no Owner and goes[t, Lock, next]
  Owner' = t and sameData
}

pred unlock[t: Thread] {
  goes[t, Unlock, Done]
  no Owner' and sameData
}

// The answers.

pred oneWriter { always lone at.Write }
run oneWriter for 3 but 4 steps

pred neverDropped { always listeners in listeners' }
run neverDropped for 3 but 4 steps

pred compareAndSet[t: Thread] {
  Bus.listeners' = (Bus.listeners = t.copy implies t.copy + t else Bus.listeners)
}
run compareAndSet for 3 but 4 steps
