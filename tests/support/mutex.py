"""A lock whose mutual exclusion is true, but inductive only with `owned`."""

MUTEX = """
sig Thread {}
var sig Inside, Holder in Thread {}
pred init { no Inside and no Holder }
pred acquire[t: Thread] { no Holder and Holder' = t and Inside' = Inside }
pred enter[t: Thread] { t in Holder and Inside' = Inside + t and Holder' = Holder }
pred leave[t: Thread] { t in Inside and Inside' = Inside - t and no Holder' }
pred step { some t: Thread | acquire[t] or enter[t] or leave[t] }
pred exclusive { lone Inside }
pred owned { Inside in Holder and lone Holder }
"""
