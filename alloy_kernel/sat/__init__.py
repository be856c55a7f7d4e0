"""A relational problem to a circuit to clauses, and the solver process."""
