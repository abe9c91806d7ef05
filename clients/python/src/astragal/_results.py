"""The types of what the core works out. Those of the server's API are in `schemas`."""

from typing import Literal

from typing_extensions import NotRequired, TypedDict

from .schemas import Event, Roll, Rounding, Witnessed


class Checkpoint(TypedDict):
    origin: str
    size: int
    root: str


class Chain(TypedDict):
    first: int
    anchor: str


class Verified(TypedDict):
    """What a receipt proves: the server signed this event, and drew for it as it had promised."""

    seq: int
    """The event's place in the log."""
    origin: str
    """The server's name and the session's id. Compare it with the session that you expect."""
    actor: int
    """0 is the server, 1 the host, and other players count on from 2."""
    event: Event
    roll: Roll | None
    """The dice, as they fell when rolled again here."""
    witnessed: Witnessed | None
    """Whose shares are in the draw, and who is marked missed."""
    story: list[str]
    """The event in plain words."""
    warnings: list[str]
    """Where the receipt, though valid, proves less than it might."""
    key: str
    key_pinned: bool
    checkpoint: Checkpoint
    commitment: Chain | None
    """The chain that it drew from."""
    roll_seed: str | None
    """What its link, nonce and client seed hash to."""


class Fit(TypedDict):
    chi_squared: float
    degrees_of_freedom: int
    p_value: float


class DieReport(TypedDict):
    sides: int
    counts: list[int]
    """How often each face came up."""
    fit: Fit | None


class DrawCounts(TypedDict):
    witnessed: int
    missed: int
    unwitnessed: int


class WitnessCounts(TypedDict):
    player: int
    key: str
    shares: int
    """How many draws hold its share."""
    missed: int


class Requirement(TypedDict):
    seq: int
    keys: list[str]
    """The witnesses that are required from that event on."""


class PlayerReport(TypedDict):
    player: int
    name: str
    public_key: str | None
    """The key that signed all their commands. Without one, the operator could have sent them."""
    commands: int
    rolls: int
    draws: DrawCounts
    dice: list[DieReport]
    fit: Fit | None
    """The test of fit over all those dice, if there were enough throws."""


class PersonReport(TypedDict):
    """The rolls that one player, such as a bot, sent for one person."""

    name: str
    former_names: list[str]
    account: str | None
    sender: int
    sender_name: str
    rolls: int
    draws: DrawCounts
    dice: list[DieReport]
    fit: Fit | None


class Tests(TypedDict):
    tested: int
    uneven: int
    expected: float
    """How many chance alone would make uneven."""


class Chance(TypedDict):
    rollers: Tests
    """One test for each player and each person."""
    dice: Tests
    """One test for each size of die that each of them threw."""


class AuditWarning(TypedDict):
    code: str
    message: str
    count: int
    events: list[int]


class Report(TypedDict):
    """A log that follows every rule."""

    name: str
    origin: str
    key: str
    key_pinned: bool
    events: int
    state_hash: str
    checkpoint: str
    """Keep it, and require the next export to extend it."""
    warnings: list[AuditWarning]
    players: list[PlayerReport]
    people: list[PersonReport]
    witnesses: list[WitnessCounts]
    required: list[Requirement]
    chance: Chance


class Told(TypedDict):
    """One event in plain words. The lines quote players, so show them as text."""

    seq: int
    time: int
    actor: int
    game: str | None
    lines: list[str]


class Secret(TypedDict):
    """All that opens a sealed roll. As JSON, it is a file for `astragal reveal`."""

    session: str
    player: int
    canonical: str
    rounding: Rounding
    label: str
    seed: str
    seq: int | None
    """The sealed event, once the server has answered."""


class WitnessReport(TypedDict):
    """What a witness has learned."""

    type: Literal["witnessed", "missed", "restored", "unsettled"]
    message: str
    pledge: NotRequired[int]
    """The event that fixed the draws. All but `restored` have it."""
    draws: NotRequired[int]
    """Of `witnessed`: how many hold its share."""
    count: NotRequired[int]
    """Of `missed`: how many pledges went without its share, or are marked."""
    answered: NotRequired[bool]
    blamed: NotRequired[bool]
    """Of `missed`: the log names this witness as the one that missed."""
    seq: NotRequired[int]
    lost: NotRequired[int]
    """Of `restored`: how often a restore has lost events that it had seen."""
    unsettled: NotRequired[int | None]
    """Of `restored`: a pledge that it had answered, and never saw settled."""
    evidence: NotRequired[str]
