sig A {} sig B {}
run { no A & B }
