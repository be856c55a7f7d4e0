// Time as an ordered signature, the idiom from before `var`, with macros that chain actions.
// An action is a predicate over two instants; a test is a predicate over one.
module util/time

open util/ordering[Time]

// An instant.
sig Time {}

// Declares a field that holds one member of `values` at each instant.
let dynamic[values] = values one -> Time

// Declares a field that holds any subset of `values` at each instant.
let dynamicSet[values] = values -> Time

// One action and then another lead from start to end.
let then[earlier, later, start, end] {
  some middle: Time { earlier[start, middle] later[middle, end] }
}

// A loop of at most 3 rounds: the action repeats from start, and the test first fails at end.
let while = while3

// A loop of no round: the test fails at once.
let while0[test, action, start, end] { start = end and not test[start] }

// A loop of at most 1 round.
let while1[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while0[test, action, middle, end]
  }
}

// A loop of at most 2 rounds.
let while2[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while1[test, action, middle, end]
  }
}

// A loop of at most 3 rounds.
let while3[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while2[test, action, middle, end]
  }
}

// A loop of at most 4 rounds.
let while4[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while3[test, action, middle, end]
  }
}

// A loop of at most 5 rounds.
let while5[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while4[test, action, middle, end]
  }
}

// A loop of at most 6 rounds.
let while6[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while5[test, action, middle, end]
  }
}

// A loop of at most 7 rounds.
let while7[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while6[test, action, middle, end]
  }
}

// A loop of at most 8 rounds.
let while8[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while7[test, action, middle, end]
  }
}

// A loop of at most 9 rounds.
let while9[test, action, start, end] {
  some middle: Time {
    test[start] implies action[start, middle] else middle = start
    while8[test, action, middle, end]
  }
}
