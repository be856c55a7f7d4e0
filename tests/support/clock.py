"""A clock for time limits that stands still until a chosen function is called."""

from alloy_kernel.sat.solving import watch


class Clock:
    def __init__(self, monkeypatch):
        self.now, self._patch = 0.0, monkeypatch
        monkeypatch.setattr(watch, "monotonic", lambda: self.now)

    def runs_out_in(self, owner, name, call=1):
        """An hour passes as that call starts. The list gets the result of each that ends then."""
        own, calls, late = getattr(owner, name), [], []

        def slow(*arguments, **options):
            calls.append(None)
            self.now += 3600 * (len(calls) == call)
            result = own(*arguments, **options)
            if self.now:
                late.append(result)
            return result

        self._patch.setattr(owner, name, slow)
        return late
