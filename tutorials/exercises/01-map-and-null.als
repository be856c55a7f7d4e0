// The exercises of lesson 1. Each predicate that a `run` names is an answer: no peeking.

sig Key, Value {}
sig Entry { key: one Key, value: lone Value }
sig Map { entries: set Entry }

fun entryFor[m: Map, k: Key]: set Entry { { e: m.entries | e.key = k } }
fun get[m: Map, k: Key]: lone Value { entryFor[m, k].value }

fact keysAreUnique { all m: Map, k: Key | lone entryFor[m, k] }

// As the lesson left them, for answers to use.

pred isCached[m: Map, k: Key] { some entryFor[m, k] }

pred put[old: Map, e: Entry, new: Map] {
  new.entries = old.entries - entryFor[old, e.key] + e
}

pred putsNullUnderNewKey[old: Map, e: Entry, new: Map] {
  not isCached[old, e.key] and no e.value and put[old, e, new]
}

// The answers.

pred holdsNoNull[m: Map] { m.entries in value.Value }
run holdsNoNull for 3

pred containsValue[m: Map, v: Value] { v in m.entries.value }
run containsValue for 3

pred removeKey[old: Map, k: Key, new: Map] { new.entries = old.entries - key.k }
run removeKey for 3
