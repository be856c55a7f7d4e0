"""The error handling and clean-up around any translating and solving."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.sat.solving.watch import Exhausted, TooLarge, Watch
from alloy_kernel.search.options import Undecided
from alloy_kernel.semantics.typed import Command

_MANY_YOUNG = 1_000_000  # objects
_SECONDS_TO_ANSWER = 1.0


@contextmanager
def working(command: Command, watch: Watch) -> Iterator[None]:
    """Turns each limit into `Undecided` or an error in the model, and frees the processes."""
    was_collecting = gc.isenabled()
    gc.disable()  # a circuit is millions of tuples and no garbage: collecting would double the time
    try:
        yield
    except KeyboardInterrupt:
        _age_the_young()
        raise
    except Exhausted as error:
        _age_the_young()
        raise Undecided(str(error)) from None
    except MemoryError:
        raise Undecided("Memory ran out.") from None
    except TooLarge as error:
        raise AlloyError.at("scope-too-large", error.span or command.span, str(error)) from None
    except RecursionError:
        message = "With its calls written out, this command is nested too deeply to analyse."
        raise AlloyError.at("too-deep", command.span, message) from None
    finally:
        watch.stop()
        if was_collecting:
            gc.enable()


def _age_the_young() -> None:
    """Or the next collection would go through all that was built, before the user hears a word."""
    if gc.get_count()[0] > _MANY_YOUNG and not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()  # into the oldest generation, at no cost
        later = Timer(_SECONDS_TO_ANSWER, gc.collect)  # the next command may need that memory
        later.daemon = True
        later.start()
