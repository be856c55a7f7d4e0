// A bounded queue of jobs, and workers that run them. Which waiting job a worker gets is left open,
// except that an urgent one goes first. So is which job a full queue sheds.
sig Worker {}
sig Job {}
sig Urgent in Job {}
var sig Waiting in Job {}

one sig Queue {
  capacity: Int,
  var running: Worker -> lone Job
}

fact { Queue.capacity in 1 + 2 }

pred init { no Waiting and no Queue.running }

pred submit[j: Job] {
  j not in Waiting + Queue.running[Worker]
  #Waiting < Queue.capacity
    implies Waiting' = Waiting + j
    else some shed: Waiting + j | Waiting' = Waiting + j - shed
  Queue.running' = Queue.running
}

pred take[w: Worker] {
  no Queue.running[w]
  some j: (some Waiting & Urgent implies Waiting & Urgent else Waiting) {
    Waiting' = Waiting - j
    Queue.running' = Queue.running + w -> j
  }
}

pred finish[w: Worker] {
  some Queue.running[w]
  Queue.running' = Queue.running - w -> Job
  Waiting' = Waiting
}

pred step { (some j: Job | submit[j]) or some w: Worker | take[w] or finish[w] }

fact { init and always step }

check oneWorkerEach { always all j: Job | lone Queue.running.j } for 3 but 8 steps
