"""A trace under a theme: a frame for each point in time, and one layout shared by them all."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from alloy_kernel.analysis.evidence import Evidence
from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.instances.trace import Atom, Trace
from alloy_kernel.pictures.layout.geometry import Layout
from alloy_kernel.pictures.layout.layout import lay_out, move_node
from alloy_kernel.pictures.layout.shapes import Rect
from alloy_kernel.pictures.paint.drawing import extent
from alloy_kernel.pictures.scene.instance_scene import instance_scene
from alloy_kernel.pictures.scene.scene import Scene, count_lit, join_edges, mark_changes
from alloy_kernel.pictures.scene.schema import atoms_in_order
from alloy_kernel.pictures.scene.snapshot import Snapshot
from alloy_kernel.pictures.theme.looks import Looks
from alloy_kernel.pictures.theme.theme import Theme
from alloy_kernel.semantics.typed import Command, Sig
from alloy_kernel.systems.actions import step_actions

_STATES_AT_ONCE = 9  # of a log, which may have thousands


@dataclass(frozen=True)
class TimelineFrame:
    """One point on the timeline. An instance with no timeline has a single, unnamed frame."""

    name: str
    tags: tuple[str, ...]  # the witnesses and subsets that hold the projected atoms
    snapshot: Snapshot
    unjoined: Scene  # before `join_edges`, so that changes are found for each direction

    @cached_property
    def scene(self) -> Scene:
        return join_edges(self.unjoined)

    @property
    def caption(self) -> str:
        return f"{self.name} ({', '.join(self.tags)})" if self.tags else self.name


class Viewer:
    """A viewer made from an `earlier` one keeps its node positions and its projected atoms.

    Of a log it has only the states `around` one, so a position counts from the state `first`.
    """

    def __init__(
        self,
        trace: Trace,
        theme: Theme | None = None,
        earlier: Viewer | None = None,
        choices: dict[Sig, Atom] | None = None,
        command: Command | None = None,
        evidence: Evidence | None = None,
        around: int | None = None,
    ) -> None:
        same_trace = earlier is not None and earlier.trace is trace
        self.evidence: Evidence = evidence or (
            earlier.evidence if earlier and same_trace else Evidence()
        )
        self._command: Command | None = earlier._command if earlier else command
        self.trace: Trace = trace
        self.looks = Looks(trace.module, theme or Theme())
        self.is_temporal = trace.scopes.steps is not None
        atoms = {sig: atoms_in_order(trace, sig) for sig in self.looks.projected}
        self.options = {sig: each for sig, each in atoms.items() if each}
        ordered = (sig for sig in self.options if sig in self.looks.ordered)
        # In a static model, an ordered signature that is projected over serves as the timeline.
        self.clock = None if self.is_temporal else next(ordered, None)
        kept = earlier.frame.snapshot.chosen if earlier and same_trace else {}
        wishes = {**kept, **(choices or {})}
        self._choices = {sig: self._choice(sig, wishes.get(sig)) for sig in self.options}
        self.first, self._end = 0, len(trace.states)
        if recording := trace.recording:
            opening = earlier.state if earlier and same_trace else recording.opening
            self._around = opening if around is None else around
            latest = min(self._around - _STATES_AT_ONCE // 2, self._end - _STATES_AT_ONCE)
            self.first = max(0, latest)
            self._end = min(self._end, self.first + _STATES_AT_ONCE)
        self.frames = self._frames()
        self.position = self._opening(wishes.get(self.clock) if self.clock else None)
        self.has_looped = False  # whether `position` was reached by the step that closes the loop
        self._earlier_layout = earlier.layout if earlier else None
        # The previous instance's first frame, against which our first frame's changes are marked.
        self.baseline: TimelineFrame | None = None
        if earlier and not same_trace:
            self.baseline = earlier.frames[0]
        elif earlier and not choices and earlier.looks.theme == self.looks.theme:
            self.baseline = earlier.baseline

    @property
    def frame(self) -> TimelineFrame:
        return self.frames[self.position]

    @property
    def state(self) -> int:
        return self.first + self.position

    @property
    def loops(self) -> bool:
        return self.is_temporal and not self.trace.recording

    def has_around(self, state: int) -> bool:
        """Whether it has a frame for the state, and for each neighbour that the trace has."""
        return (
            self.first <= max(0, state - 1) and min(state + 2, len(self.trace.states)) <= self._end
        )

    def failure(self, position: int) -> str:
        """What goes wrong with a log there."""
        recording = self.trace.recording
        return recording.failure if recording and recording.opening == self.first + position else ""

    def go_to(self, position: int) -> None:
        last = len(self.frames) - 1
        if position not in range(last + 1):
            if self.first:
                position, last = self.first + position, self.first + last
            message = f"There is no state {position!r} to draw: the last one is {last}."
            raise AlloyError.at("no-such-state", Span(Source("picture", ""), 0, 0), message)
        self.position, self.has_looped = position, False

    def close_loop(self) -> None:
        """Take the step from the last state back to the loop's start."""
        self.position, self.has_looped = self.trace.loop, True

    @property
    def arrival(self) -> int:
        """`position`, or one past the last frame if the step that closes the loop led there."""
        return len(self.frames) if self.has_looped else self.position

    def successor(self, position: int) -> int | None:
        if position + 1 < len(self.frames):
            return position + 1
        return self.trace.loop if self.loops else None

    def caption(self, position: int) -> str:
        """A frame's name and the action that led to it. One past the last is the loop's start."""
        state = position if position < len(self.frames) else self.trace.loop
        frame = self.frames[state]
        action = self.actions[position - 1] if position else ""
        caption = f"{frame.caption}, after {action}" if action else frame.caption
        if failure := self.failure(position):
            return f"{caption}: {failure}"
        if state not in self.evidence.failing_states:
            return caption
        when = ", in a later round" * self.evidence.failing_states[state]
        return f"{caption}: the check fails here{when}" if when or state == position else caption

    def before(self, position: int) -> TimelineFrame | None:
        """The frame that changes at `position` are measured from."""
        return self.frames[position - 1] if position else self.baseline

    def marked(self, position: int) -> Scene:
        """The scene with its changes marked. Removed parts show only after a step in time."""
        return self._marked[position]

    def step(self, position: int) -> Scene | None:
        """The scene that follows `position`, with the changes on the way there."""
        return None if self.successor(position) is None else self._marked[position + 1]

    @cached_property
    def _marked(self) -> list[Scene]:
        """A marked scene for each frame, and then one for the step that closes the lasso."""
        scenes = [frame.unjoined for frame in self.frames]
        following = scenes[1:] + ([scenes[self.trace.loop]] if self.loops else [])
        first = scenes[0]
        if self.baseline:
            first = mark_changes(self.baseline.unjoined, first, ghosts=False)
        steps = zip(scenes, following, strict=False)
        marked = [first, *(mark_changes(old, new, ghosts=True) for old, new in steps)]
        return list(map(join_edges, marked))

    @property
    def _scenes(self) -> list[Scene]:
        return [*self._marked, *(frame.scene for frame in self.frames)]

    @cached_property
    def layout(self) -> Layout:
        earlier, self._earlier_layout = self._earlier_layout, None
        return lay_out(self._scenes, earlier)

    @cached_property
    def extent(self) -> Rect:
        return extent(self._scenes, self.layout)

    def move(self, node: str, place: complex) -> None:
        if node in self.layout.places:
            self.layout = move_node(self.layout, node, place)
            self.extent = extent(self._scenes, self.layout)

    def rearrange(self) -> None:
        """Forget where the nodes were."""
        self.layout = lay_out(self._scenes)
        self.extent = extent(self._scenes, self.layout)

    @cached_property
    def actions(self) -> list[str]:
        """For each frame, what the step out of it does, or an empty string."""
        if not self.is_temporal:
            return [""] * len(self.frames)
        if recording := self.trace.recording:
            states = range(self.first, self._end)
            found = [recording.calls(at) if at < len(recording.lines) else [] for at in states]
        else:
            found = step_actions(self.trace, self._command)
        steps = zip(self.frames, found, strict=True)
        return [
            " or ".join(frame.snapshot.retitled(str(call)) for call in calls)
            for frame, calls in steps
        ]

    def _choice(self, sig: Sig, wish: Atom | None) -> Atom:
        """What was asked for, or else the first atom that is a witness, or else the first."""
        atoms = self.options[sig]
        if wish is not None and wish in atoms:
            return wish
        return next((atom for atom in atoms if atom in self._witnessed), atoms[0])

    @cached_property
    def _witnessed(self) -> set[Atom]:
        return {row[0] for witness in self.trace.witnesses for row in witness.value}

    def _opening(self, wish: Atom | None) -> int:
        """The frame to show first: where the check fails, or else where most of the bug is seen."""
        if self.trace.recording:
            return min(max(0, self._around - self.first), len(self.frames) - 1)
        if self.clock is None:
            return self.evidence.first_state
        times = self.options[self.clock]
        if wish is not None and wish in times:
            return times.index(wish)

        dates = self.frames[0].snapshot.kept_dates

        def interest(at: int) -> tuple[int, ...]:
            scene = self.frames[at].unjoined
            drawn = {times[at], *(node.id for node in scene.nodes)}
            return len(drawn & self._witnessed), count_lit(scene), times[at] in dates

        return max(range(len(times)), key=interest)

    def _frames(self) -> list[TimelineFrame]:
        if self.clock:
            atoms = self.options[self.clock]
            return [self._frame(0, {**self._choices, self.clock: atom}) for atom in atoms]
        return [self._frame(state, self._choices) for state in range(self.first, self._end)]

    def _frame(self, state: int, chosen: dict[Sig, Atom]) -> TimelineFrame:
        snapshot = Snapshot(self.trace, self.looks, state, chosen, self.evidence)
        names = [f"State {state}"] if self.is_temporal else []
        if self.trace.recording and state:
            names[0] += f" (line {self.trace.recording.lines[state - 1]})"
        names += map(snapshot.title, chosen.values())
        tags = tuple(
            relation.name
            for relation in snapshot.relations
            if not relation.style.hidden and any(not fact.left for fact in relation.facts)
        )
        return TimelineFrame(", ".join(names), tags, snapshot, instance_scene(snapshot))

    def with_legend(self, scene: Scene) -> Scene:
        """The scene with the legend of the whole timeline, so that it does not jump about."""
        entries = {entry.key: entry for frame in self.frames for entry in frame.scene.legend}
        ordered = sorted(entries.values(), key=lambda entry: entry.kind != "node")
        uses = Counter(entry.text for entry in ordered)
        legend = (replace(each, text=each.key) if uses[each.text] > 1 else each for each in ordered)
        return replace(scene, legend=tuple(legend))
