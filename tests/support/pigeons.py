"""More pigeons than holes, each with a name, so that no symmetry spares the solver the counting."""


def _named(count, kind):
    return f"one sig {', '.join(f'{kind}{number}' for number in range(count))} extends {kind} {{}}"


PIGEONS = f"""
abstract sig Hole {{}} {_named(23, "Hole")}
abstract sig Pigeon {{ home: disj set Hole }} {_named(24, "Pigeon")}
"""
