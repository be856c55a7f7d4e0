// The exercises of lesson 11. Each predicate that a `run` names is an answer: no peeking.

sig Key, Value {}
sig Pair { key: one Key, value: lone Value, parent: lone Pair }

fun wildcards: set Pair { Pair - value.Value }
fun rivals[p: Pair]: set Pair { { q: Pair | q.key = p.key and q.parent = p.parent } }

pred isName[pairs: set Pair] {
  pairs.parent in pairs
  all p: pairs | rivals[p] & pairs = p
}

fact pairsFormTrees {
  no p: Pair | p in p.^parent
  no p: Pair | p.key in p.^parent.key
  no Pair.parent & wildcards
}
fact noDuplicates { all p: Pair, q: rivals[p] - p | p.value != q.value }

sig Service { name: some Pair } { isName[name] and no name & wildcards }
sig Query { asks: set Pair } { isName[asks] }

// As the lesson left them, for answers to use.

pred fits[s: Service, p: Pair] {
  p in wildcards implies some rivals[p] & s.name else p in s.name
}

pred isKnown[registry: set Service, p: Pair] { some rivals[p] & registry.name }

fun lookup[registry: set Service, query: set Pair]: set Service {
  { s: registry | query - wildcards in s.name }
}

// The answers.

pred isLeaf[s: Service, p: Pair] { p in s.name and no parent.p & s.name }
run isLeaf for 4 but 2 Service, 0 Query

pred contradicts[s: Service, q: Query] {
  some p: q.asks - wildcards, own: s.name - p | own in rivals[p]
}
run contradicts for 4 but 2 Service, 2 Query

pred shadows[a, b: Service] { a != b and no b.name - a.name }
run shadows for 4 but 2 Service, 0 Query
