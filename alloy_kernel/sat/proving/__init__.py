"""Whether a Boolean transition system can reach a bad state: IC3, and the check of its proofs."""
