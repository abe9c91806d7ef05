"""Verify an Astragal server's receipts and logs, roll dice, and play with a client that takes nothing on trust."""

from . import schemas
from ._checks import Key, audit, verify
from ._command import Command, PlayerKey
from ._dice import odds, parse, roll
from ._errors import (
    AlarmError,
    AstragalError,
    CouldNotCheckError,
    DiceError,
    InvalidError,
    ReadDifferentlyError,
    RefusedError,
    UnavailableError,
    UsageError,
)
from ._player import Player, Rolled, Sealed, Sent
from ._results import PlayerReport, Report, Secret, Told, Verified, WitnessReport
from ._session import Fetched, Opened, Server, Session
from ._sources import Source
from ._witness import Attendance, Witness

__all__ = [
    "AlarmError",
    "AstragalError",
    "Attendance",
    "Command",
    "CouldNotCheckError",
    "DiceError",
    "Fetched",
    "InvalidError",
    "Key",
    "Opened",
    "Player",
    "PlayerKey",
    "PlayerReport",
    "ReadDifferentlyError",
    "RefusedError",
    "Report",
    "Rolled",
    "Sealed",
    "Secret",
    "Sent",
    "Server",
    "Session",
    "Source",
    "Told",
    "UnavailableError",
    "UsageError",
    "Verified",
    "Witness",
    "WitnessReport",
    "audit",
    "odds",
    "parse",
    "roll",
    "schemas",
    "verify",
]
