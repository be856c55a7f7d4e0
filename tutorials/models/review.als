// The rule for merging a pull request. Lesson 12 builds it, and checks this file as CI would.

sig Dev {}
sig Commit { author: one Dev }

one sig PullRequest {
  opener: one Dev,
  commits: some Commit,
  approvers: set Dev
}

pred mayMerge[pr: PullRequest] { some pr.approvers - pr.opener - pr.commits.author }

// Somebody other than its author has approved each commit that is merged.
check fourEyes {
  mayMerge[PullRequest] implies all c: PullRequest.commits | some PullRequest.approvers - c.author
} for 5 expect 0

// Two people can still work on one pull request.
run teamwork { mayMerge[PullRequest] and #PullRequest.commits.author = 2 } for 3 expect 1
