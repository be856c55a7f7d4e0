// The exercises of lesson 3. Each predicate that a `run` names is an answer: no peeking.

sig Account { followers: set Account, blocked: set Account }
sig Post { author: one Account, sentTo: set Account }

fact nobodyFollowsThemselves { no a: Account | a in a.followers }

// As the lesson left them, for answers to use.

fun audience[a: Account]: set Account {
  a.followers + a.followers.followers - a
}

pred friendsCanTalk {
  some p: Post, friend: p.sentTo - p.author |
    friend in p.author.followers and p.author in friend.followers
}

// The answers.

pred areFriends[a, b: Account] { a -> b in followers & ~followers }
run areFriends for 3 but 0 Post

pred blockedDoNotFollow { no followers & blocked }
run blockedDoNotFollow for 3 but 0 Post

pred sentWithBlocking[p: Post] {
  p.sentTo = audience[p.author] - p.author.(blocked + ~blocked)
}
run sentWithBlocking for 4 but 2 Post
