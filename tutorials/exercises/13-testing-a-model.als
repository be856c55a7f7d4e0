// The exercises of lesson 13. Each predicate that a `run` names is an answer: no peeking.

sig Server {}
sig Rack { holds: set Server }
sig Shard { primary: one Server, backups: some Server }

fact eachServerIsInOneRack { all s: Server | one holds.s }
fact backupIsNotThePrimary { all s: Shard | s.primary not in s.backups }

// As the lesson left them, for answers to use.

fun copies[s: Shard]: set Server { s.primary + s.backups }

// The answers.

pred holdsNoPrimary[r: Rack] { all s: Shard | s.primary not in r.holds }
run holdsNoPrimary for 3

pred spreadOut[s: Shard] { all disj a, b: copies[s] | holds.a != holds.b }
run spreadOut for 4 but 1 Shard

pred survivesTwoRacks[s: Shard] { #holds.(copies[s]) > 2 }
run survivesTwoRacks for 4 but 1 Shard
