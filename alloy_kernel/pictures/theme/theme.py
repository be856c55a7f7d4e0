"""A user's choices for the pictures. They go by name, so they survive edits to the module."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from alloy_kernel.pictures.scene.scene import Stroke
from alloy_kernel.semantics.typed import Field, Function, Sig

EVERY_SIG = "univ"
EVERY_FIELD = "univ.univ"


@dataclass(frozen=True)
class Style:
    """None leaves a choice to the parent signature, or to the defaults."""

    colour: str | None = None
    shape: str | None = None
    stroke: Stroke | None = None
    label: str | None = None
    hidden: bool | None = None
    hide_unconnected: bool | None = None
    hide_members: bool | None = None  # hides a subset's atoms; `hidden` hides only its badge
    attribute: bool | None = None
    rank: Literal["down", "up", "free"] | None = None

    def over(self, other: Style) -> Style:
        """This style, with `other` filling in what it leaves as None."""
        own = {name: value for name, value in vars(self).items() if value is not None}
        return replace(other, **own)


@dataclass(frozen=True)
class Theme:
    styles: Mapping[str, Style] = field(default_factory=dict)  # by `theme_key`
    projection: tuple[str, ...] | None = None  # None: over an ordered State or Time

    def style(self, key: str) -> Style:
        return self.styles.get(key, Style())

    def over(self, other: Theme | None) -> Theme:
        """This theme, with `other` filling in what it does not set."""
        other = other or Theme()
        styles = {key: style.over(other.style(key)) for key, style in self.styles.items()}
        projection = other.projection if self.projection is None else self.projection
        return Theme({**other.styles, **styles}, projection)

    def restyled(self, keys: Iterable[str], style: Style) -> Theme:
        return Theme(dict.fromkeys(keys, style)).over(self)


def theme_key(declaration: Sig | Field | Function) -> str:
    """`Map`, `Map.entries` or `$size`. A witness's key is its name, which starts with `$` too."""
    return f"${declaration.name}" if isinstance(declaration, Function) else repr(declaration)
