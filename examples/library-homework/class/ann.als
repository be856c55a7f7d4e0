sig Member {}
sig Book { lentTo: lone Member, waiting: set Member }

fact { all b: Book | b.lentTo not in b.waiting or no b.lentTo }
fact { waiting.Member in lentTo.Member }

pred mayBorrow[m: Member, b: Book] { no b.lentTo and #lentTo.m <= 1 }

check nobodyWaitsForOwn { all b: Book, m: b.waiting | m not in b.lentTo }
check limit { all m: Member, b: Book | mayBorrow[m, b] implies lone lentTo.m }
