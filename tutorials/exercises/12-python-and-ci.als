// The exercises of lesson 12. Each predicate that a `run` names is an answer: no peeking.

sig Dev {}
sig Commit { author: one Dev }
one sig PullRequest { opener: one Dev, commits: some Commit, approvers: set Dev }

// As the lesson left them, for answers to use.

pred mayMerge[pr: PullRequest] { some pr.approvers - pr.opener - pr.commits.author }

// The answers.

pred noSelfApproval[pr: PullRequest] { all c: pr.commits | c.author not in pr.approvers }
run noSelfApproval for 4

pred twoIndependent[pr: PullRequest] { not lone pr.approvers - pr.(opener + commits.author) }
run twoIndependent for 5

pred pairsMayMerge[pr: PullRequest] { no c: pr.commits | pr.approvers in c.author }
run pairsMayMerge for 4
