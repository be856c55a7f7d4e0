// The usual shapes of a directed graph over all the atoms of a signature.
module util/graph[node]

open util/relation as rel

// Each edge is also there in reverse.
pred undirected[edges: node -> node] { rel/symmetric[edges] }

// No edge leads from a node to itself.
pred noSelfLoops[edges: node -> node] { rel/irreflexive[edges] }

// Each node reaches every other.
pred stronglyConnected[edges: node -> node] { node -> node in *edges }

// Each node reaches every other, if edges may also be followed backward.
pred weaklyConnected[edges: node -> node] { this/stronglyConnected[edges + ~edges] }

// The root reaches every node.
pred rootedAt[edges: node -> node, root: node] { no node - root.*edges }

// The edges form one cycle through all the nodes.
pred ring[edges: node -> node] { rel/function[edges, node] and this/stronglyConnected[edges] }

// There is no cycle.
pred dag[edges: node -> node] { rel/acyclic[edges, node] }

// There is no cycle, and no node has two parents.
pred forest[edges: node -> node] { rel/injective[edges, node] and this/dag[edges] }

// A forest with at most one root.
pred tree[edges: node -> node] { lone { top: node | no edges.top } and this/forest[edges] }

// A forest in which the root reaches every node.
pred treeRootedAt[edges: node -> node, root: node] {
  this/rootedAt[edges, root] and this/forest[edges]
}

// The nodes that no node leads to.
fun roots[edges: node -> node]: set node { node - (^edges)[node] }

// The nodes that lead to some node.
fun innerNodes[edges: node -> node]: set node { node & (^edges).node }

// The nodes that lead to no node.
fun leaves[edges: node -> node]: set node { node - (^edges).node }
