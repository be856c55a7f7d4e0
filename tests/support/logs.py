"""A small model with actions, and logs of it."""

import json

POOL = """\
sig Key {}
var sig Held in Key {}
pred put[k: Key] {
  k not in Held
  Held' = Held + k
}
pred drop[k: Key] { k in Held and Held' = Held - k }
pred init { no Held }
pred step { some k: Key | put[k] or drop[k] }
pred few { #Held < 3 }
fact { init and always step }
"""


def event(action=None, state=None, **arguments):
    parts = {"action": action, "args": arguments, "state": state}
    return {key: value for key, value in parts.items() if value}


def churn(count):
    """Puts a key and drops it again, beside one that stays."""
    pairs = [event(action, k=key) for key in "bc" for action in ("put", "drop")]
    return [event("put", k="a"), *pairs * count][:count]


def write_log(path, events):
    path.write_text("".join(f"{json.dumps(each)}\n" for each in events), "utf-8")
    return str(path)
