sig Member {}
sig Book { lentTo: set Member, waiting: set Member }

fact { all m: Member | lone lentTo.m }
fact { no lentTo & waiting }

pred mayBorrow[m: Member, b: Book] { no b.lentTo }

check ownBook { no lentTo & waiting }
check oneEach { all m: Member | lone lentTo.m }
