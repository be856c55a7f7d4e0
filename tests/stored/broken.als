sig A {}
fact { some B }
