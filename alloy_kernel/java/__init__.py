"""A finished plan of tests as JUnit 5 sources. Nothing here solves.

Read `sources.py` first. `members.py` gives each action and relation its Java name and type. In
`templates/`, the `.java` files are the runner, which is the same for every model.
"""
