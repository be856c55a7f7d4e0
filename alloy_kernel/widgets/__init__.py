"""The live stepper and the Lab extension."""
