// The exercises of lesson 9. Each predicate that a `run` names is an answer: no peeking.

enum Line { Read, Lock, Write, Unlock, Done }
sig Thread { var at: one Line, var copy: set Thread }
one sig Bus { var listeners: set Thread }
var lone sig Owner in Thread {}

pred oneWriter { always lone at.Write }
run oneWriter for 3 but 4 steps

pred neverDropped { always listeners in listeners' }
run neverDropped for 3 but 4 steps

pred compareAndSet[t: Thread] {
  Bus.listeners' = (Bus.listeners = t.copy implies t.copy + t else Bus.listeners)
}
run compareAndSet for 3 but 4 steps
