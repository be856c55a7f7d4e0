"""When integers and sequences get more room, and when they seem to need it without end."""

from alloy_kernel.logic.integers import bits_for
from alloy_kernel.pluscal.translate.translation import Translation
from alloy_kernel.pluscal.translate.translation_context import LONGEST, WIDEST, Capacity
from alloy_kernel.pluscal.translate.values.tla_value import Check, Danger
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.widening import ROOMY, seems_unbounded

_BIT_BY_BIT = 10  # past this width a restart costs more than spare bits do
_LONG_RUN, _MANY_STATES = 60, 250

Overflows = list[tuple[int, Check]]  # each with the first state in which it is met


def overflowing(translation: Translation, space: StateSpace) -> Overflows:
    hits = zip(translation.failures, space.hits, strict=False)
    found = [(own[0], each.check) for each, own in hits if own and each.check.is_limit]
    return sorted(found, key=lambda pair: pair[0])


def grown(room: Capacity, danger: Danger) -> Capacity | None:
    """None at the limit."""
    if danger == "overflow":
        wider = room._replace(
            width=min(room.width + (1 if room.width < _BIT_BY_BIT else 4), WIDEST)
        )
    else:
        wider = room._replace(length=min(room.length * 3 // 2, LONGEST))
    return None if wider == room else wider


def more_room(translation: Translation, space: StateSpace) -> Capacity:
    """What to search next. The same room, if it was enough or no room seems to be."""
    room, literal = translation.room, translation.context.greatest_literal
    for danger, state in {c.danger: at for at, c in overflowing(translation, space)[::-1]}.items():
        if danger == "overflow":
            is_slow = space.depths[state] >= _LONG_RUN or bool(space.stopped)
            is_hopeless = is_slow and seems_unbounded(space, bits_for(literal) + 1)
        else:
            is_roomy = room.length >= max(ROOMY, 0 if space.stopped else literal + 1)
            is_hopeless = is_roomy and len(space.states) >= _MANY_STATES
        room = room if is_hopeless else grown(room, danger) or room
    return room


def lack_of_room(translation: Translation, overflows: Overflows) -> str:
    check, (width, length) = overflows[0][1], translation.room
    place = f"{check.message} on line {check.span.line}"
    if check.danger == "overflow":
        lack = (
            f"The integers are too few: {place} leaves their range, even at a bit width of {width}"
        )
    else:
        lack = f"There is too little room: {place} goes past {length} items, or calls"
    return f"{lack}. Bound it in the algorithm with `await`, or with a `CONSTRAINT`."
