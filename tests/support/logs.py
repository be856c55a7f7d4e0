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


def toggles(count, keys, random):
    """Puts or drops a random key, and hides it one time in ten."""
    held = set()
    for key in (f"k{random.randrange(keys)}" for _ in range(count)):
        action = "drop" if key in held else "put"
        held ^= {key}
        yield event(action) if random.random() < 0.1 else event(action, k=key)


def write_log(path, events):
    path.write_text("".join(f"{json.dumps(each)}\n" for each in events), "utf-8")
    return str(path)
