"""What the table sends to its pages. These classes are the JSON, key for key; a view and its log are the engine's."""

from __future__ import annotations

from attrs import field, frozen

from rulelang.guide.scores import Line
from rulelang.records import INLINE, Data
from rulelang.web.guidance import Guide

# A scene: all that a page shows of the game in play


@frozen
class Roll:
    seat: int | None
    """Whose turn it was."""
    die: str
    faces: list[str]
    outcome: str
    """What the rules said next."""


@frozen
class Trick:
    """The cards that last left one of the game's own zones together, each played by somebody."""

    zone: str
    cards: list[tuple[str, int]]
    taker: int | None


@frozen
class Shown:
    """The game as one seat knows it."""

    view: Data
    seats: list[str]
    names: list[str]
    log: list[Data]
    earlier: bool
    """Whether the log has turns before these."""
    rolls: list[Roll]
    tricks: list[Trick]
    guide: Guide
    catalogue: str
    """Its version."""


@frozen
class Controls:
    ticket: str | None
    """What a click must quote. None unless one is awaited."""
    can_cancel: bool
    take_back: str | None
    """What a click must quote to take back the seat's last move. None unless it may."""
    descriptions: dict[str, str]
    """By the text of a move: what its option is, if the rules describe it."""
    notes: dict[str, str]
    """By the text of a move that finishes a set: what it costs."""
    tally: str
    """The running totals of the set that is being picked."""
    lacking: str
    """Why it cannot be finished yet."""


@frozen
class News:
    serial: str
    text: str


@frozen
class Scene:
    shown: Shown = field(metadata=INLINE)
    controls: Controls = field(metadata=INLINE)
    notice: News | None


@frozen
class Problem:
    text: str
    sort: str


@frozen
class Chart:
    """By the number of the move: each change of the scores, each new round, and the moves worth a step of their own."""

    scores: list[tuple[int, list[int]]]
    rounds: list[tuple[int, int]]
    stops: list[int]


@frozen
class Host:
    at: int
    length: int
    watching: str | None
    live: bool
    pace: float | None
    can_undo: bool
    problem: Problem | None
    setback: str | None
    timeline: Chart | None
    epoch: str


@frozen
class HostScene(Scene):
    host: Host


@frozen
class Closed:
    """In the place of a scene: why there is none."""

    closed: str


# Answers to any page


@frozen
class Icon:
    sign: str
    picture: str | None


@frozen
class Lettering:
    """The icons, the runs of each card's text and of each printed value, and the icon of each field."""

    icons: dict[str, Icon]
    texts: Data
    values: Data
    labels: dict[str, str]


@frozen
class Box:
    """What is printed in the box."""

    about: str
    cards: list[Data]
    lettering: Lettering
    headings: dict[str, str]
    called: dict[str, str]
    """The label of each field that has one, as in `{"Unit.hp": "health"}`."""
    meanings: dict[str, str]
    """In the same way, the description of each field that has one."""
    steps: bool
    faces: list[str]


@frozen
class Refused:
    move: str
    reason: str
    rule: str
    place: str
    figures: str
    step: str
    """Its name, if the move belongs to one that was skipped."""
    about: str
    """The rule's description, where the reason is only that the move is none of its options."""


@frozen
class WhyNot:
    refusals: list[Refused]
    legal: str = ""
    """The move that was asked about, if it can be played."""


@frozen
class Done:
    pass


@frozen
class Failure:
    error: str


# Answers to the workbench


@frozen
class Variant:
    name: str
    title: str
    on: bool
    fixed: bool


@frozen
class Setting:
    name: str
    value: object
    changed: bool
    options: list[str]
    description: str


@frozen
class Zone:
    name: str
    private: bool


@frozen
class Overview:
    """What the workbench's forms start from."""

    players: tuple[int, int]
    seats: list[str]
    bots: list[str]
    keys: list[str | None]
    variants: list[Variant]
    settings: list[Setting]
    zones: list[Zone]
    seed: str
    recording: str
    warnings: list[str]


@frozen
class Explanation:
    notes: list[Data]


@frozen
class Change:
    move: int
    after: str
    text: str


@frozen
class History:
    description: str
    start: str
    changes: list[Change]


@frozen
class Workings:
    line: Line | None
    """None for what is no number."""
    formula: str
    place: str


@frozen
class SavedScenario:
    path: str
    text: str
    command: str
    rules: str
    """The folder into which the rules of a replay were put for it, if any."""
