// A cache that makes room by dropping the entry that was least recently used.
sig Key {}
sig Value {}
var sig Held in Key {}

one sig Cache {
  var entries: Key -> lone Value,
  var order: seq Key,    // from the least recently used to the most
  var result: lone Value // what the last call returned
}

fun capacity: Int { 2 }

// The order with a key at its end, and nowhere else.
fun used[order: seq Key, k: Key]: seq Key {
  k in order.elems implies order.delete[order.idxOf[k]].add[k] else order.add[k]
}

pred init {
  no Held and no Cache.entries and no Cache.order and no Cache.result
}

pred put[k: Key, v: Value] {
  (k in Held or #Held < capacity) implies {
    Held' = Held + k
    Cache.order' = used[Cache.order, k]
  } else {
    Held' = Held - Cache.order.first + k
    Cache.order' = Cache.order.rest.add[k]
  }
  Cache.entries' = Held' <: (Cache.entries ++ k -> v)
  Cache.result' = Cache.entries[k]
}

pred get[k: Key] {
  Held' = Held
  Cache.order' = (k in Held implies used[Cache.order, k] else Cache.order)
  Cache.entries' = Cache.entries
  Cache.result' = Cache.entries[k]
}

pred remove[k: Key] {
  Held' = Held - k
  Cache.order' = (k in Held implies Cache.order.delete[Cache.order.idxOf[k]] else Cache.order)
  Cache.entries' = Cache.entries - k -> Value
  Cache.result' = Cache.entries[k]
}

pred step {
  some k: Key | get[k] or remove[k] or some v: Value | put[k, v]
}

fact { init and always step }

check bounded { always (#Held <= capacity and Held = Cache.order.elems) } for 3 but 6 steps
