// The exercises of lesson 7. Each predicate that a `run` names is an answer: no peeking.

sig Candidate {}
sig Server { vote: lone Candidate }

// As the lesson left them, for answers to use.

pred elected[c: Candidate] { mul[2, #vote.c] > #Server }

// The answers.

pred pageCount[count, pages: Int] {
  count >= 0
  mul[pages, 3] >= count and mul[pages.minus[1], 3] < count
}
run pageCount for 0 but 5 Int

pred supermajority[c: Candidate] { #vote.c > mul[2, #(Server - vote.c)] }
run supermajority for 7 but 2 Candidate

pred plurality[c: Candidate] { no other: Candidate - c | #vote.other >= #vote.c }
run plurality for 5 but 3 Candidate
