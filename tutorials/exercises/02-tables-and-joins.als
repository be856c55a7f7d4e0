// The exercises of lesson 2. Each predicate that a `run` names is an answer: no peeking.

sig Person { memberOf: set Team }
sig Team { reads: set Page }
sig Page {}
one sig Contractors extends Team {}

// As the lesson left them, for answers to use.

fun staff: set Person { Person - contractors }

fun contractors: set Person { memberOf.Contractors }

// The answers.

pred canRead[p: Person, page: Page] { some p.memberOf & reads.page }
run canRead for 3

pred noEmptyTeam { all t: Team | some memberOf.t }
run noEmptyTeam for 3

pred hiddenFromContractors[page: Page] { all p: memberOf.Contractors | page not in p.memberOf.reads }
run hiddenFromContractors for 3
