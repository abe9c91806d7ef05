"""The API's commands, events and views. Written by write_schemas.py, from schemas/openapi.json."""

from typing import Any, Literal, TypeAlias

from typing_extensions import NotRequired, TypedDict


class AdvanceCommand(TypedDict):
    ticks: int
    type: Literal["advance"]


Link: TypeAlias = str


WitnessKey: TypeAlias = str


class AdvanceRequest(TypedDict):
    """Runs 1 to 72,000 ticks of a manual clock."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    ticks: int
    type: Literal["advance"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class AmendCommand(TypedDict):
    add: int
    note: str
    seq: int
    type: Literal["amend"]


class AmendRequest(TypedDict):
    """Adds a forgotten bonus to one of your latest 1,024 rolls, without rolling again."""

    add: int
    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    note: str
    """The reason."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    seq: int
    """The event that logged the dice."""
    type: Literal["amend"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class AmendedOutcome(TypedDict):
    added: int
    """The sum of every amendment to that roll."""
    seq: int
    total: NotRequired[int | None]
    """The roll's total with them, unless it has several."""
    type: Literal["amended"]


class ArenaCell(TypedDict):
    """A square of the map, from (0, 0) at the top left."""

    x: int
    y: int


class FighterClass(TypedDict):
    """What a player fights as. With no spells of its own, it lets the player pick them."""

    ap: int
    damage: int
    force: int
    hp: int
    """Health at level 1."""
    initiative: int
    mp: int
    name: str
    res: list[int]
    """Neutral, earth, fire, water, air."""
    spells: list[int]


class Monster(TypedDict):
    """A fighter that the rules play."""

    ap: int
    damage: int
    force: int
    hp: int
    """Health at level 1."""
    id: int
    initiative: int
    mp: int
    name: str
    res: list[int]
    """Neutral, earth, fire, water, air."""
    spells: list[int]


SpellLevel: TypeAlias = str
"""`PA:range:areaSize:minDamage:maxDamage:criticalChance:criticalMultiplier[:effects]`"""


SpellTargets: TypeAlias = str
"""`normal[:critical]`, each a `;` list of the cells `0 1 2 / 3 4 5 / 6 7 8`, with 4 on the aimed cell"""


class Spell(TypedDict):
    """A spell with all its levels."""

    duration: int
    """The cooldown in turns, and the default length of the spell's statuses."""
    element: int
    """0 neutral, 1 earth, 2 fire, 3 water, 4 air."""
    id: int
    levels: dict[str, SpellLevel]
    """By level, from 1 to 6."""
    name: str
    sprite: int
    """Kept for clients. It has no effect on play."""
    sprite_info: str
    """Kept for clients. It has no effect on play."""
    targets: SpellTargets
    type: int
    """0 direct attack, 1 damage, 2 heal, 3 buff, 4 debuff, 5 control, 6 area. On type 2 the roll heals."""


class Spellbook(TypedDict):
    """Spells and monsters by rising id, and classes by name. `load_spellbook` reads this form back as `json`."""

    classes: list[FighterClass]
    monsters: list[Monster]
    spells: list[Spell]


class LoadSpellbookCommand(TypedDict):
    book: Spellbook
    """The whole resulting book, so that a replay needs no file."""
    type: Literal["load_spellbook"]


class MonsterSeat(TypedDict):
    """A monster of the book, and the team that it fights for."""

    monster: int
    team: int


class FightOptions(TypedDict):
    """What the host chose for one fight."""

    classes: list[str]
    """The classes that players may pick, by name."""
    level: int
    max_rounds: int
    monsters: list[MonsterSeat]
    points: int
    """What each player may spend on stats."""
    seats: list[int]
    """Players on each team."""
    turn_seconds: int
    """0 means no limit."""


class StartFightCommand(TypedDict):
    book: NotRequired[Spellbook | None]
    """The built-in book, if the log holds no book yet."""
    map: list[str]
    options: FightOptions
    type: Literal["start_fight"]


class FighterPoints(TypedDict):
    """Points spent on stats, at most 10 on each. One buys 10 HP, 10 force, 2 initiative or 3 resistance."""

    force: NotRequired[int]
    """By default 0."""
    hp: NotRequired[int]
    """By default 0."""
    initiative: NotRequired[int]
    """By default 0."""
    res_air: NotRequired[int]
    """By default 0."""
    res_earth: NotRequired[int]
    """By default 0."""
    res_fire: NotRequired[int]
    """By default 0."""
    res_neutral: NotRequired[int]
    """By default 0."""
    res_water: NotRequired[int]
    """By default 0."""


JoinFightCommand = TypedDict("JoinFightCommand", {
    "class": str,
    "points": FighterPoints,
    "spells": list[int],
    "team": int,
    "type": Literal["join_fight"],
})
"""What a player chose to fight as."""


class BeginFightCommand(TypedDict):
    type: Literal["begin_fight"]


class MoveCommand(TypedDict):
    fight: NotRequired[int | None]
    turn: NotRequired[int | None]
    type: Literal["move"]
    x: int
    y: int


class CastSpellCommand(TypedDict):
    fight: NotRequired[int | None]
    level: int
    spell: int
    turn: NotRequired[int | None]
    type: Literal["cast_spell"]
    x: int
    y: int


class EndTurnCommand(TypedDict):
    fight: NotRequired[int | None]
    turn: NotRequired[int | None]
    type: Literal["end_turn"]


class SurrenderCommand(TypedDict):
    type: Literal["surrender"]


class CancelFightCommand(TypedDict):
    type: Literal["cancel_fight"]


class TurnTimeoutCommand(TypedDict):
    """Logged by the server when a player's time is up."""

    fight: int
    turn: int
    type: Literal["turn_timeout"]


class EditSpellbookCommand(TypedDict):
    """What `load_spellbook` logs when its base is `current` and the log already holds a book."""

    changes: Spellbook
    """The entries that are new, or that replace one of the same id or name."""
    type: Literal["edit_spellbook"]


ArenaCommand: TypeAlias = (
    LoadSpellbookCommand | StartFightCommand | JoinFightCommand | BeginFightCommand | MoveCommand | CastSpellCommand
    | EndTurnCommand | SurrenderCommand | CancelFightCommand | TurnTimeoutCommand | EditSpellbookCommand
)
"""A logged command of the spell arena, with every default filled in."""


Digest: TypeAlias = str


class SpellbookLoadedOutcome(TypedDict):
    hash: Digest
    """SHA-256 of the book as RFC 8785 JSON."""
    spells: int
    type: Literal["spellbook_loaded"]


class FightOpenedOutcome(TypedDict):
    fight: int
    type: Literal["fight_opened"]


class JoinedOutcome(TypedDict):
    player: int
    team: int
    type: Literal["joined"]


class LeftOutcome(TypedDict):
    player: int
    type: Literal["left"]


class FightBeganOutcome(TypedDict):
    order: list[int]
    """Fighter ids, in the order of play."""
    scores: list[int]
    """The initiative score of each fighter in `order`."""
    type: Literal["fight_began"]


class TurnBeganOutcome(TypedDict):
    fighter: int
    round: int
    turn: int
    type: Literal["turn_began"]


class MovedOutcome(TypedDict):
    fighter: int
    mp: int
    """The movement points left."""
    path: list[ArenaCell]
    """Each cell stepped on."""
    type: Literal["moved"]


class CastOutcome(TypedDict):
    critical: bool
    draws: list[int]
    """`below(max - min + 1)` for the roll, then `below(100)` for the critical."""
    fighter: int
    level: int
    power: int
    spell: int
    type: Literal["cast"]
    x: int
    y: int
    zone: list[ArenaCell]
    """The floor cells touched, in reading order."""


HitCause: TypeAlias = Literal["roll", "effect", "poison"]


class DamagedOutcome(TypedDict):
    amount: int
    """Before the stop at 0 HP."""
    cause: HitCause
    fighter: int
    hp: int
    """The health left."""
    raw: int
    """Before resistance and invulnerability."""
    resistance: int
    type: Literal["damaged"]


class HealedOutcome(TypedDict):
    amount: int
    """What was really regained."""
    fighter: int
    hp: int
    type: Literal["healed"]


SpellEffectKind: TypeAlias = (
    Literal["damage", "poison", "heal", "buff", "debuff", "paralysis", "invulnerability", "teleport", "summon"]
)
"""The nine effects, in the order of their ids from 1."""


class StatusAddedOutcome(TypedDict):
    effect: SpellEffectKind
    fighter: int
    spell: int
    type: Literal["status_added"]


class StatusEndedOutcome(TypedDict):
    effect: SpellEffectKind
    fighter: int
    spell: int
    type: Literal["status_ended"]


class ResistedOutcome(TypedDict):
    effect: SpellEffectKind
    fighter: int
    spell: int
    type: Literal["resisted"]


class TeleportedOutcome(TypedDict):
    fighter: int
    type: Literal["teleported"]
    x: int
    y: int


class SummonedOutcome(TypedDict):
    fighter: int
    monster: int
    owner: int
    type: Literal["summoned"]
    x: int
    y: int


DeathCause: TypeAlias = Literal["damage", "summoner", "surrender", "timeout"]


class DiedOutcome(TypedDict):
    cause: DeathCause
    fighter: int
    type: Literal["died"]


TurnEnd: TypeAlias = Literal["ended", "timeout", "paralysed", "died"]


class TurnEndedOutcome(TypedDict):
    fighter: int
    reason: TurnEnd
    type: Literal["turn_ended"]


FightEnd: TypeAlias = Literal["round_limit", "cancelled", "victory", "draw", "no_players", "work_limit"]


class FightEndedOutcome(TypedDict):
    """How a fight ended."""

    reason: FightEnd
    type: Literal["fight_ended"]
    winner: NotRequired[int | None]
    """The winning team, on a `victory`."""


ArenaOutcome: TypeAlias = (
    SpellbookLoadedOutcome | FightOpenedOutcome | JoinedOutcome | LeftOutcome | FightBeganOutcome | TurnBeganOutcome
    | MovedOutcome | CastOutcome | DamagedOutcome | HealedOutcome | StatusAddedOutcome | StatusEndedOutcome |
    ResistedOutcome | TeleportedOutcome | SummonedOutcome | DiedOutcome | TurnEndedOutcome | FightEndedOutcome
)
"""One thing that happened in the arena. `fighter` is a fighter's id within its fight, not a player number."""


ArenaPhase: TypeAlias = Literal["idle", "lobby", "running", "ended"]


class ArenaStanding(TypedDict):
    draws: int
    losses: int
    name: str
    player: int
    wins: int


FighterStat: TypeAlias = (
    Literal["force", "damage", "ap", "mp", "res", "res_neutral", "res_earth", "res_fire", "res_water", "res_air"]
)
"""What a buff or a debuff changes. `res` is all five resistances."""


class SpellEffectCard(TypedDict):
    """One effect of a spell."""

    effect: SpellEffectKind
    stat: NotRequired[FighterStat | None]
    """What a buff or a debuff changes."""
    turns: NotRequired[int | None]
    """How long a status lasts."""
    value: int


class FighterSpell(TypedDict):
    """A spell that a fighter knows, at the highest level that the fight allows."""

    ap: int
    """Its cost."""
    area: int
    cooldown: int
    """The fighter's turns until it is ready again."""
    critical_chance: int
    critical_multiplier: int
    duration: int
    """The cooldown that a cast starts."""
    effects: list[SpellEffectCard]
    element: int
    """0 neutral, 1 earth, 2 fire, 3 water, 4 air."""
    error: NotRequired[str | None]
    """For the active fighter, the code of the refusal that any cast of it would meet."""
    id: int
    level: int
    """The level described here."""
    levels: list[int]
    """The levels at which it may be cast."""
    max: int
    min: int
    name: str
    range: int
    sprite: int
    sprite_info: str
    targets: SpellTargets
    text: str
    """All that follows, in English."""
    type: int
    """0 direct attack, 1 damage, 2 heal, 3 buff, 4 debuff, 5 control, 6 area."""


class FighterStats(TypedDict):
    """The numbers that buffs and debuffs change, and initiative."""

    ap: int
    """Action points each turn."""
    damage: int
    """Added to each roll."""
    force: int
    """Every 10 above 100 add 1 to a roll."""
    initiative: int
    mp: int
    """Movement points each turn."""
    res: list[int]
    """The percentage taken off each hit: neutral, earth, fire, water, air."""


class FighterStatus(TypedDict):
    """One effect of a spell."""

    caster: int
    effect: SpellEffectKind
    element: int
    spell: int
    stat: NotRequired[FighterStat | None]
    """What a buff or a debuff changes."""
    turns: NotRequired[int | None]
    """How long a status lasts."""
    value: int


FighterView = TypedDict("FighterView", {
    "alive": bool,
    # 0 outside its turn.
    "ap_left": int,
    "class": NotRequired[str | None],
    "hp": int,
    "id": int,
    # If so, it resists paralysis.
    "lost_last_turn": bool,
    "max_hp": int,
    "monster": NotRequired[int | None],
    # 0 outside its turn.
    "mp_left": int,
    "name": str,
    # The fighter that summoned it.
    "owner": NotRequired[int | None],
    "player": NotRequired[int | None],
    "spells": list[FighterSpell],
    # With buffs and debuffs.
    "stats": FighterStats,
    # Oldest first.
    "statuses": list[FighterStatus],
    # It gave up, or ran out of time three times, so its team's victory is not its own.
    "surrendered": bool,
    "team": int,
    # In a row. The third is a surrender.
    "timeouts": int,
    # Null once dead.
    "x": NotRequired[int | None],
    # Null once dead.
    "y": NotRequired[int | None],
})


FightEntrant = TypedDict("FightEntrant", {
    "class": str,
    "name": str,
    "player": int,
    "points": FighterPoints,
    "spells": list[int],
    "team": int,
})
"""A player in the lobby."""


class FightViewResult(TypedDict):
    """How a fight ended."""

    reason: FightEnd
    winner: NotRequired[int | None]
    """The winning team, on a `victory`."""


class FightView(TypedDict):
    active: NotRequired[int | None]
    """The id of the fighter whose turn it is."""
    can_begin: NotRequired[bool | None]
    """Only in the lobby: whether `begin_fight` would be accepted."""
    deadline: NotRequired[int | None]
    """When that turn times out, in Unix milliseconds."""
    fighters: NotRequired[list[FighterView] | None]
    """By id. Left out in the lobby."""
    joined: NotRequired[list[FightEntrant] | None]
    """Only in the lobby."""
    map: list[str]
    number: int
    options: FightOptions
    order: list[int]
    """Fighter ids in the order of play, the dead included."""
    result: NotRequired[FightViewResult | None]
    """How a fight ended."""
    round: int
    """0 in the lobby."""
    seq: int
    """The event that opened it."""
    turn: int
    """0 in the lobby."""


class SpellbookSummary(TypedDict):
    """The book in use. The whole of it is served apart."""

    classes: NotRequired[list[FighterClass] | None]
    """For setting up a fight, so left out while one is running."""
    hash: Digest
    """SHA-256 of the book as RFC 8785 JSON."""
    monsters: NotRequired[list[Monster] | None]
    """For setting up a fight, so left out while one is running."""
    spells: int
    """How many it has."""


class ArenaView(TypedDict):
    """The spell arena of one session."""

    fight: NotRequired[FightView | None]
    """The open lobby, the running fight or the last one."""
    game: str
    """Always `arena`."""
    phase: ArenaPhase
    spellbook: SpellbookSummary
    standings: list[ArenaStanding]


Base64: TypeAlias = str


class BeginFightRequest(TypedDict):
    """The host begins the fight without waiting for the empty seats."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["begin_fight"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class BeginMatchCommand(TypedDict):
    type: Literal["begin_match"]


class BeginMatchRequest(TypedDict):
    """The host has the game set up, with those who have joined."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["begin_match"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


FactoryTrack: TypeAlias = Literal["belts", "mining", "shaping", "colouring"]
"""A group of machines that is upgraded together."""


class BuyUpgradeCommand(TypedDict):
    track: FactoryTrack
    type: Literal["buy_upgrade"]


class BuyUpgradeRequest(TypedDict):
    """Raises a track by one tier, once the hub has collected the price."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    track: FactoryTrack
    type: Literal["buy_upgrade"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class CampaignCompletedOutcome(TypedDict):
    """The last chapter ended in that tick."""

    tick: int
    type: Literal["campaign_completed"]


class CancelFightRequest(TypedDict):
    """The host ends the fight or its lobby. It counts for nothing."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["cancel_fight"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class CancelMatchCommand(TypedDict):
    type: Literal["cancel_match"]


class CancelMatchRequest(TypedDict):
    """The host ends the match with no result."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["cancel_match"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class TargetForecast(TypedDict):
    """The change in one target's health. A loss is negative."""

    fighter: int
    greatest: int
    """On the highest roll."""
    least: int
    """On the lowest roll."""


class CastForecast(TypedDict):
    summons: NotRequired[str | None]
    """The name of the monster that would appear."""
    targets: list[TargetForecast]
    zone: list[ArenaCell]


class CastSpellRequest(TypedDict):
    """Casts a spell at a cell."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    fight: NotRequired[int | None]
    """Refuse the command unless this fight is running."""
    level: NotRequired[int | None]
    """By default, the highest that the fight allows."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    spell: int
    turn: NotRequired[int | None]
    """Refuse the command unless this turn is under way."""
    type: Literal["cast_spell"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x: int
    y: int


Challenge: TypeAlias = str


class Challenged(TypedDict):
    """What a witness signs to become present, for as long as the stream that brought this is open."""

    challenge: Challenge
    player: int
    """The seat of the stream's token."""


class ChapterCompletedOutcome(TypedDict):
    """Every goal of the chapter was met in that tick."""

    chapter: int
    tick: int
    type: Literal["chapter_completed"]


class SayCommand(TypedDict):
    text: str
    type: Literal["say"]


class HideMessageCommand(TypedDict):
    hidden: bool
    seq: int
    type: Literal["hide_message"]


class SilencePlayerCommand(TypedDict):
    player: int
    silenced: bool
    type: Literal["silence_player"]


ChatCommand: TypeAlias = SayCommand | HideMessageCommand | SilencePlayerCommand


class ChatMessage(TypedDict):
    player: int
    seq: int
    text: NotRequired[str | None]
    """Null if the host has hidden it."""
    time: int
    """Unix milliseconds."""


class MessageHiddenOutcome(TypedDict):
    player: int
    """Who wrote it."""
    type: Literal["message_hidden"]


ChatOutcome: TypeAlias = MessageHiddenOutcome


class ChatView(TypedDict):
    hidden: list[int]
    """The events of the messages that the host has hidden."""
    silenced: list[int]
    """The players whose messages are refused."""


class CheckpointFound(TypedDict):
    in_log: bool
    """Whether the log still holds that history. If not, its seed chains have been replaced."""


class ClearItemsCommand(TypedDict):
    """The tiles between two opposite corners, inclusive."""

    type: Literal["clear_items"]
    x1: int
    x2: int
    y1: int
    y2: int


class ClearItemsRequest(TypedDict):
    """Empties every machine with a tile in the rectangle."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["clear_items"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x1: int
    x2: int
    y1: int
    y2: int


class ClockCommand(TypedDict):
    type: Literal["clock"]


class CloseSessionCommand(TypedDict):
    type: Literal["close_session"]


class CloseSessionRequest(TypedDict):
    """The host ends the session for good. It can still be read."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["close_session"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


FactoryClock: TypeAlias = Literal["realtime", "manual"]
"""Twenty ticks a second, or only those that `advance` asks for."""


FactoryMap: TypeAlias = Literal["fixed", "procedural"]
"""The same 16 deposits every time, or about 2,000 that follow from the seed."""


FactoryMode: TypeAlias = Literal["campaign", "sandbox"]
"""Ten chapters, or everything unlocked and free."""


class FactoryOptions(TypedDict):
    """How a session's factory is played. These are fixed when the session is made."""

    clock: NotRequired[FactoryClock]
    """By default \"realtime\"."""
    map: NotRequired[FactoryMap]
    """By default \"fixed\"."""
    mode: NotRequired[FactoryMode]
    """By default \"campaign\"."""
    seed: NotRequired[int]
    """Decides the procedural map. By default 0."""


PublicKey: TypeAlias = str


Visibility: TypeAlias = Literal["unlisted", "public", "private"]
"""Who may read a session. Writing always needs a member's token."""


class OpenSessionCommand(TypedDict):
    """Event 0."""

    type: Literal["open_session"]
    factory: FactoryOptions
    host: str
    """The host's name."""
    key: str
    """The server's verifier key."""
    name: str
    origin: str
    public_key: NotRequired[PublicKey | None]
    """The host's key, if the host signs commands."""
    rules: int
    """The version of every game's rules and limits."""
    visibility: Visibility


class JoinSessionCommand(TypedDict):
    """The server seats someone who showed the invite."""

    name: str
    public_key: NotRequired[PublicKey | None]
    type: Literal["join_session"]


Salt: TypeAlias = str


class CommitSeedsCommand(TypedDict):
    """The server commits to a player's draws from nonce `first` on. Player 0 is the server itself."""

    anchor: Link
    first: int
    length: int
    player: int
    salt: Salt
    type: Literal["commit_seeds"]


class RemovePlayerCommand(TypedDict):
    player: int
    type: Literal["remove_player"]


class ReplaceTokenCommand(TypedDict):
    player: int
    type: Literal["replace_token"]


class ReplaceInviteCommand(TypedDict):
    type: Literal["replace_invite"]


class RestoredCommand(TypedDict):
    """The log was restored from a backup, so its next links may be public. Every chain is replaced."""

    type: Literal["restored"]


class RequireWitnessesCommand(TypedDict):
    """From here on, every draw holds the shares of these witnesses."""

    keys: list[WitnessKey]
    type: Literal["require_witnesses"]


class PledgedCommand(TypedDict):
    """One command of a pledge, and the link that it will spend."""

    actor: int
    anchor: Link
    first: int
    """The first nonce of the link's chain."""
    intent: Base64
    """The command with its idempotency key, client seed and signature, in postcard. A witness need not read it."""
    nonce: int
    salt: Salt
    """Keeps whoever has another command's receipt from guessing this one."""


class NamedWitness(TypedDict):
    """A witness, as a pledge names it."""

    earlier: int
    """How many pledges named this key before. From it, a witness can tell how many it was never shown."""
    key: WitnessKey
    player: int
    previous: NotRequired[int | None]
    """The latest of them."""
    required: bool


class PledgeCommand(TypedDict):
    type: Literal["pledge"]
    commands: list[PledgedCommand]
    witnesses: list[NamedWitness]
    """In the order of their keys."""


SessionCommand: TypeAlias = (
    OpenSessionCommand | JoinSessionCommand | CommitSeedsCommand | RemovePlayerCommand | ReplaceTokenCommand |
    ReplaceInviteCommand | CloseSessionCommand | RestoredCommand | RequireWitnessesCommand | PledgeCommand
)


FaceShape: TypeAlias = (
    Literal["blank", "circle", "crescent", "cross", "diamond", "heart", "hexagon", "pentagon", "square", "star",
    "triangle"]
)
"""A symbol on a `Face`."""


class DieFace(TypedDict):
    """One face of a `CustomDie`."""

    colour: NotRequired[str | None]
    """`#rrggbb`. A face with a colour also needs a shape or an image, since not everyone sees colours."""
    id: str
    """What tallies count: 1 to 32 of `a-z 0-9 _ -`. It may recur only on an exact copy of the face."""
    image: NotRequired[str | None]
    """The address or name of a picture."""
    label: str
    """What a screen reader says."""
    shape: NotRequired[FaceShape | None]
    """A symbol that any client can draw."""
    value: NotRequired[int | None]
    """What the face is worth. Either every face of a die has a value, or none has."""


class CustomDie(TypedDict):
    """A die with named faces, rolled as `3d{name}`. If its faces have values a set is worth their sum; otherwise it
    outputs their labels."""

    faces: list[DieFace]
    """From 2 to 256 faces, each equally likely."""
    name: str
    """A letter, then up to 31 letters, digits, `_` or `-`."""


Rounding: TypeAlias = (
    Literal["floor", "ceil", "toward_zero", "away_from_zero", "half_away", "half_toward_zero", "half_even",
    "half_odd"]
)
"""How each division is rounded to an integer."""


class RevealCommand(TypedDict):
    canonical: str
    dice: NotRequired[list[CustomDie] | None]
    expr: str
    label: NotRequired[str | None]
    link: Link
    """The link that the sealed event spent."""
    nonce: int
    """The nonce that the sealed event spent."""
    rounding: Rounding
    seed: str
    seq: int
    type: Literal["reveal"]


DefineMacroCommand = TypedDict("DefineMacroCommand", {
    # Read strictly whenever the macro is used.
    "expr": str,
    "for": NotRequired[str | None],
    "name": str,
    "shared": bool,
    "type": Literal["define_macro"],
})


RemoveMacroCommand = TypedDict("RemoveMacroCommand", {
    "for": NotRequired[str | None],
    "name": str,
    "shared": bool,
    "type": Literal["remove_macro"],
})


class DefineDieCommand(TypedDict):
    """A die with named faces, rolled as `3d{name}`. If its faces have values a set is worth their sum; otherwise it
    outputs their labels."""

    faces: list[DieFace]
    """From 2 to 256 faces, each equally likely."""
    name: str
    """A letter, then up to 31 letters, digits, `_` or `-`."""
    type: Literal["define_die"]


RollCommand = TypedDict("RollCommand", {
    "account": NotRequired[str | None],
    # What was rolled.
    "canonical": str,
    # The custom dice used, by name.
    "dice": NotRequired[list[CustomDie] | None],
    # What was typed. It is only a caption.
    "expr": str,
    "for": NotRequired[str | None],
    "label": NotRequired[str | None],
    "rounding": Rounding,
    "source": NotRequired[str | None],
    "type": Literal["roll"],
})


RollSealedCommand = TypedDict("RollSealedCommand", {
    "account": NotRequired[str | None],
    "for": NotRequired[str | None],
    "seal": Digest,
    "source": NotRequired[str | None],
    "type": Literal["roll_sealed"],
})


DiceCommand: TypeAlias = (
    RevealCommand | AmendCommand | DefineMacroCommand | RemoveMacroCommand | DefineDieCommand | RollCommand |
    RollSealedCommand
)


FactoryDirection: TypeAlias = Literal["north", "east", "south", "west"]
"""A side of a tile, or the way that a machine faces."""


FactoryMachineKind: TypeAlias = (
    Literal["belt", "blueprint_cutter", "cutter", "miner", "mixer", "painter", "rotator", "splitter", "stacker",
    "storage", "trash", "tunnel_in", "tunnel_out"]
)
"""A kind of machine."""


class PlaceMachineCommand(TypedDict):
    facing: FactoryDirection
    kind: FactoryMachineKind
    setting: NotRequired[str | None]
    type: Literal["place_machine"]
    x: int
    y: int


class LayBeltCommand(TypedDict):
    facing: NotRequired[FactoryDirection | None]
    path: list[list[int]]
    type: Literal["lay_belt"]


class RemoveMachineCommand(TypedDict):
    type: Literal["remove_machine"]
    x: int
    y: int


class RemoveAreaCommand(TypedDict):
    """The tiles between two opposite corners, inclusive."""

    type: Literal["remove_area"]
    x1: int
    x2: int
    y1: int
    y2: int


class RotateMachineCommand(TypedDict):
    facing: NotRequired[FactoryDirection | None]
    type: Literal["rotate_machine"]
    x: int
    y: int


class ConfigureMachineCommand(TypedDict):
    setting: str
    type: Literal["configure_machine"]
    x: int
    y: int


class FactoryBlueprintEntry(TypedDict):
    """One machine of a blueprint, placed by its offset."""

    facing: FactoryDirection
    kind: FactoryMachineKind
    setting: NotRequired[str | None]
    x: int
    y: int


class PasteBlueprintCommand(TypedDict):
    facing: FactoryDirection
    machines: list[FactoryBlueprintEntry]
    type: Literal["paste_blueprint"]
    x: int
    y: int


class UndoCommand(TypedDict):
    edit: int
    type: Literal["undo"]


class SaveGameCommand(TypedDict):
    name: str
    type: Literal["save_game"]


class LoadGameCommand(TypedDict):
    name: str
    type: Literal["load_game"]


class DeleteSaveCommand(TypedDict):
    name: str
    type: Literal["delete_save"]


class PauseCommand(TypedDict):
    type: Literal["pause"]


class ResumeCommand(TypedDict):
    type: Literal["resume"]


class RebuildCommand(TypedDict):
    machines: list[FactoryBlueprintEntry]
    remove: list[list[int]]
    type: Literal["rebuild"]


class UndoRestCommand(TypedDict):
    edit: int
    type: Literal["undo_rest"]


class LoadEarlierCommand(TypedDict):
    seq: int
    type: Literal["load_earlier"]


FactoryCommand: TypeAlias = (
    PlaceMachineCommand | LayBeltCommand | RemoveMachineCommand | RemoveAreaCommand | RotateMachineCommand |
    ConfigureMachineCommand | ClearItemsCommand | PasteBlueprintCommand | UndoCommand | BuyUpgradeCommand |
    AdvanceCommand | SaveGameCommand | LoadGameCommand | DeleteSaveCommand | PauseCommand | ResumeCommand |
    ClockCommand | RebuildCommand | UndoRestCommand | LoadEarlierCommand
)
"""A factory command as it is logged."""


class OpenMatchCommand(TypedDict):
    game: str
    options: NotRequired[Any]
    turn_seconds: NotRequired[int | None]
    type: Literal["open_match"]


class JoinMatchCommand(TypedDict):
    type: Literal["join_match"]


KeySalt: TypeAlias = str


class SealedMove(TypedDict):
    """A move and its arguments, encrypted under a key of their own."""

    nonce: KeySalt
    salt: KeySalt
    """The match's."""
    text: str
    """In base64."""


class PlayCommand(TypedDict):
    """In a hidden match it has only `sealed`. In any other it has the rest."""

    args: NotRequired[Any]
    draws: NotRequired[bool | None]
    """Whether the move draws, and so spends a link."""
    move: NotRequired[str | None]
    sealed: NotRequired[SealedMove | None]
    type: Literal["play"]


class LeaveMatchCommand(TypedDict):
    type: Literal["leave_match"]


class MatchTimeoutCommand(TypedDict):
    """The server's, once the turn's time is up."""

    type: Literal["match_timeout"]


class DropFromMatchCommand(TypedDict):
    """The server's, for a player who was removed from the session."""

    player: int
    type: Literal["drop_from_match"]


MatchCommand: TypeAlias = (
    OpenMatchCommand | JoinMatchCommand | BeginMatchCommand | PlayCommand | LeaveMatchCommand | CancelMatchCommand |
    MatchTimeoutCommand | DropFromMatchCommand
)


Command: TypeAlias = SessionCommand | DiceCommand | FactoryCommand | ArenaCommand | ChatCommand | MatchCommand
"""A command as the log keeps it, with everything resolved that a replay needs."""


RollRequest = TypedDict("RollRequest", {
    # With `for`: what identifies that person whatever their name, such as `forum.example/17`.
    "account": NotRequired[str | None],
    # Refuses the command as `stale` unless the sender's next link is from the chain with this anchor.
    "anchor": NotRequired[Link | None],
    # The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command.
    "client_seed": NotRequired[str | None],
    # Answers with the refusal or the resolved command. Nothing is drawn or logged.
    "dry_run": NotRequired[bool | None],
    # Refuses the command as `stale` unless the log has exactly this many events.
    "expect_size": NotRequired[int | None],
    # The roll, such as `4d6kh3`.
    "expr": str,
    # The person that a bot rolls for. Their macros apply.
    "for": NotRequired[str | None],
    # What the roll is for.
    "label": NotRequired[str | None],
    # Refuses the command as `stale` unless this is the sender's next nonce.
    "nonce": NotRequired[int | None],
    # `roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`.
    "notation": NotRequired[str | None],
    # Refuses the command as `stale` unless the session requires exactly these witnesses.
    "required": NotRequired[list[WitnessKey] | None],
    # How divisions are rounded. The default is `floor`.
    "rounding": NotRequired[Rounding | None],
    # The http or https address of the post that asked for it.
    "source": NotRequired[str | None],
    # Turns the typing aids off.
    "strict": NotRequired[bool | None],
    "type": Literal["roll"],
    # The sender's own witness. If the command draws, it and the other players' witnesses that are present take part.
    # Never change it in a retry.
    "witness": NotRequired[WitnessKey | None],
})
"""Rolls dice."""


RollSealedRequest = TypedDict("RollSealedRequest", {
    # With `for`: what identifies that person whatever their name, such as `forum.example/17`.
    "account": NotRequired[str | None],
    # Refuses the command as `stale` unless the sender's next link is from the chain with this anchor.
    "anchor": NotRequired[Link | None],
    # The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command.
    "client_seed": NotRequired[str | None],
    # Answers with the refusal or the resolved command. Nothing is drawn or logged.
    "dry_run": NotRequired[bool | None],
    # Refuses the command as `stale` unless the log has exactly this many events.
    "expect_size": NotRequired[int | None],
    # The person that a bot rolls for.
    "for": NotRequired[str | None],
    # Refuses the command as `stale` unless this is the sender's next nonce.
    "nonce": NotRequired[int | None],
    # Refuses the command as `stale` unless the session requires exactly these witnesses.
    "required": NotRequired[list[WitnessKey] | None],
    # SHA-256 of `astragal/seal/v1`, the seed, the rounding, the canonical form and the label, joined by line feeds.
    "seal": Digest,
    # With `for`: the http or https address of the post that asked for it.
    "source": NotRequired[str | None],
    "type": Literal["roll_sealed"],
    # The sender's own witness. If the command draws, it and the other players' witnesses that are present take part.
    # Never change it in a retry.
    "witness": NotRequired[WitnessKey | None],
})
"""Spends a link on a roll that stays secret until it is revealed."""


class RevealRequest(TypedDict):
    """Opens one of your sealed rolls, and logs its dice."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    expr: str
    label: NotRequired[str | None]
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    rounding: NotRequired[Rounding | None]
    seed: str
    """The secret seed: 32 hex digits."""
    seq: int
    """The sealed event."""
    type: Literal["reveal"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


DefineMacroRequest = TypedDict("DefineMacroRequest", {
    # Refuses the command as `stale` unless the sender's next link is from the chain with this anchor.
    "anchor": NotRequired[Link | None],
    # The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command.
    "client_seed": NotRequired[str | None],
    # Answers with the refusal or the resolved command. Nothing is drawn or logged.
    "dry_run": NotRequired[bool | None],
    # Refuses the command as `stale` unless the log has exactly this many events.
    "expect_size": NotRequired[int | None],
    "expr": str,
    # The person that a bot keeps it for.
    "for": NotRequired[str | None],
    "name": str,
    # Refuses the command as `stale` unless this is the sender's next nonce.
    "nonce": NotRequired[int | None],
    # What `expr` is written in, as for a roll. The macro is kept in English, and serves in every notation.
    "notation": NotRequired[str | None],
    # Refuses the command as `stale` unless the session requires exactly these witnesses.
    "required": NotRequired[list[WitnessKey] | None],
    # Only from the host: the macro serves everyone who has none of that name.
    "shared": NotRequired[bool | None],
    "type": Literal["define_macro"],
    # The sender's own witness. If the command draws, it and the other players' witnesses that are present take part.
    # Never change it in a retry.
    "witness": NotRequired[WitnessKey | None],
})
"""Makes `$name` stand for an expression, replacing any earlier meaning."""


RemoveMacroRequest = TypedDict("RemoveMacroRequest", {
    # Refuses the command as `stale` unless the sender's next link is from the chain with this anchor.
    "anchor": NotRequired[Link | None],
    # The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command.
    "client_seed": NotRequired[str | None],
    # Answers with the refusal or the resolved command. Nothing is drawn or logged.
    "dry_run": NotRequired[bool | None],
    # Refuses the command as `stale` unless the log has exactly this many events.
    "expect_size": NotRequired[int | None],
    "for": NotRequired[str | None],
    "name": str,
    # Refuses the command as `stale` unless this is the sender's next nonce.
    "nonce": NotRequired[int | None],
    # Refuses the command as `stale` unless the session requires exactly these witnesses.
    "required": NotRequired[list[WitnessKey] | None],
    "shared": NotRequired[bool | None],
    "type": Literal["remove_macro"],
    # The sender's own witness. If the command draws, it and the other players' witnesses that are present take part.
    # Never change it in a retry.
    "witness": NotRequired[WitnessKey | None],
})
"""Forgets a macro."""


class DefineDieRequest(TypedDict):
    """Declares a custom die for the whole session, rolled as `3d{name}`. It is never redefined."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    faces: list[DieFace]
    name: str
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["define_die"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class PlaceMachineRequest(TypedDict):
    """Builds a machine. Without a `facing`, a belt orients itself and anything else faces north."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    facing: NotRequired[FactoryDirection | None]
    kind: FactoryMachineKind
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    setting: NotRequired[str | None]
    type: Literal["place_machine"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x: int
    y: int


class LayBeltRequest(TypedDict):
    """Lays belts along 2 to 1,024 adjoining tiles. `facing` is that of the last."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    facing: NotRequired[FactoryDirection | None]
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    path: list[list[int]]
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["lay_belt"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class RemoveMachineRequest(TypedDict):
    """Removes a machine, with its items."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["remove_machine"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x: int
    y: int


class RemoveAreaRequest(TypedDict):
    """Removes every machine with a tile in the rectangle."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["remove_area"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x1: int
    x2: int
    y1: int
    y2: int


class RotateMachineRequest(TypedDict):
    """Turns a machine about its anchor, by default a quarter clockwise."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    facing: NotRequired[FactoryDirection | None]
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["rotate_machine"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x: int
    y: int


class ConfigureMachineRequest(TypedDict):
    """Sets a rotator to `cw`, `ccw` or `half`, or a blueprint cutter to a mask such as `1010`."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    setting: str
    type: Literal["configure_machine"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x: int
    y: int


class PasteBlueprintRequest(TypedDict):
    """Builds 1 to 4,096 machines, turned to `facing` and moved by `x` and `y`."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    facing: NotRequired[FactoryDirection | None]
    machines: list[FactoryBlueprintEntry]
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["paste_blueprint"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x: int
    y: int


class UndoRequest(TypedDict):
    """Takes back one of your edits, by default your newest that is not an undo. Undoing an undo redoes."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    edit: NotRequired[int | None]
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["undo"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class SaveGameRequest(TypedDict):
    """Keeps the factory under a name, replacing your own save of that name. The host may replace any."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    name: str
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["save_game"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class LoadGameRequest(TypedDict):
    """Returns the factory to a save, and keeps the present one as `before load`. Host only."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    name: str
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["load_game"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class DeleteSaveRequest(TypedDict):
    """Forgets a save. Host only."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    name: str
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["delete_save"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class PauseRequest(TypedDict):
    """Stops the real-time clock. Building stays allowed."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["pause"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class ResumeRequest(TypedDict):
    """Restarts the real-time clock."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["resume"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class RebuildRequest(TypedDict):
    """Removes whatever stands on the tiles of `remove`, then builds `machines`, as one edit. Each has up to
    4,096."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    machines: list[FactoryBlueprintEntry]
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    remove: list[list[int]]
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["rebuild"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class UndoRestRequest(TypedDict):
    """Like `undo`, but passes over the machines that have changed since, so it never meets a conflict."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    edit: int
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["undo_rest"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class LoadEarlierRequest(TypedDict):
    """Like `load_game`, for one of the view's `earlier` factories. Host only."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    seq: int
    type: Literal["load_earlier"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


SpellbookBase: TypeAlias = Literal["builtin", "current", "empty"]
"""The book that an import adds to."""


SpellbookFormat: TypeAlias = Literal["sql", "csv", "json"]
"""How a spellbook is written."""


class LoadSpellbookRequest(TypedDict):
    """The host imports a spellbook, between fights. It loads whole or not at all."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    base: NotRequired[SpellbookBase | None]
    """What the import lies over: `builtin` by default."""
    base64: NotRequired[str | None]
    """The file's bytes, in UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    format: SpellbookFormat
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    skip_invalid: NotRequired[bool | None]
    """Leave faulty spells out, with a notice, instead of refusing the file."""
    text: NotRequired[str | None]
    """The file as text. Give this or `base64`."""
    type: Literal["load_spellbook"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class StartFightRequest(TypedDict):
    """The host opens a lobby."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    classes: NotRequired[list[str] | None]
    """The classes that players may pick: all by default."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    level: NotRequired[int | None]
    """1 (the default) to 6. It scales health, and is the highest level at which spells are cast."""
    map: NotRequired[list[str] | None]
    """3 to 32 equal rows of 3 to 32 cells: `.` floor, `#` wall, `~` pit, `0` to `3` a team's start."""
    max_rounds: NotRequired[int | None]
    """1 to 200: 50 by default."""
    monsters: NotRequired[list[MonsterSeat] | None]
    """Up to 16."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    points: NotRequired[int | None]
    """What each player may spend on stats: 0 (the default) to 100."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    seats: NotRequired[list[int] | None]
    """Players on each of 2 to 4 teams, 0 to 8 a team: `[1, 1]` by default."""
    turn_seconds: NotRequired[int | None]
    """5 to 86400, or 0 for no limit: 60 by default."""
    type: Literal["start_fight"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


JoinFightRequest = TypedDict("JoinFightRequest", {
    # Refuses the command as `stale` unless the sender's next link is from the chain with this anchor.
    "anchor": NotRequired[Link | None],
    # By default `free` if it is allowed, or else the first allowed class by name.
    "class": NotRequired[str | None],
    # The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command.
    "client_seed": NotRequired[str | None],
    # Answers with the refusal or the resolved command. Nothing is drawn or logged.
    "dry_run": NotRequired[bool | None],
    # Refuses the command as `stale` unless the log has exactly this many events.
    "expect_size": NotRequired[int | None],
    # Refuses the command as `stale` unless this is the sender's next nonce.
    "nonce": NotRequired[int | None],
    "points": NotRequired[FighterPoints | None],
    # Refuses the command as `stale` unless the session requires exactly these witnesses.
    "required": NotRequired[list[WitnessKey] | None],
    # 1 to 8 spell ids, for a class with none of its own: the 8 lowest by default.
    "spells": NotRequired[list[int] | None],
    # By default, the lowest with a free seat.
    "team": NotRequired[int | None],
    "type": Literal["join_fight"],
    # The sender's own witness. If the command draws, it and the other players' witnesses that are present take part.
    # Never change it in a retry.
    "witness": NotRequired[WitnessKey | None],
})
"""Takes a seat in the lobby. The fight begins when the last seat is taken."""


class MoveRequest(TypedDict):
    """Walks to a cell by the shortest path, for 1 MP a step."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    fight: NotRequired[int | None]
    """Refuse the command unless this fight is running."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    turn: NotRequired[int | None]
    """Refuse the command unless this turn is under way."""
    type: Literal["move"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""
    x: int
    y: int


class EndTurnRequest(TypedDict):
    """Passes the turn. Monsters then play, until a player must act."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    fight: NotRequired[int | None]
    """Refuse the command unless this fight is running."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    turn: NotRequired[int | None]
    """Refuse the command unless this turn is under way."""
    type: Literal["end_turn"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class SurrenderRequest(TypedDict):
    """Gives up the fight, or leaves the lobby."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["surrender"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class SayRequest(TypedDict):
    """Writes in the chat. The log keeps the message for good, for all who may read the session."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    text: str
    """One line of up to 500 characters."""
    type: Literal["say"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class HideMessageRequest(TypedDict):
    """Only from the host: takes a message out of the chat. Its event keeps the text."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    hidden: NotRequired[bool | None]
    """False shows it again."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    seq: int
    """The message's event."""
    type: Literal["hide_message"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class SilencePlayerRequest(TypedDict):
    """Only from the host: refuses a player's messages from now on. They can still play."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    player: int
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    silenced: NotRequired[bool | None]
    """False lets them speak again."""
    type: Literal["silence_player"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class OpenMatchRequest(TypedDict):
    """The host opens the lobby of a game that `GET /v1/games` lists. `options` are public. `turn_seconds` replaces
    the game's own clock, and 0 means none."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    game: str
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    options: NotRequired[Any]
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    turn_seconds: NotRequired[int | None]
    type: Literal["open_match"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class JoinMatchRequest(TypedDict):
    """Takes the next seat in the lobby."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["join_match"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class PlayRequest(TypedDict):
    """Makes one of the game's moves. In a hidden match it is logged encrypted, and the reply holds its
    `move_key`."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    args: NotRequired[Any]
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    move: str
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["play"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class LeaveMatchRequest(TypedDict):
    """Gives up a seat. That ends a running match, unless its game has `onLeave`."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["leave_match"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class RemovePlayerRequest(TypedDict):
    """The host takes a player's seat away. The player leaves every game. The invite and the read-only token end too,
    and the reply holds the new ones."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    player: int
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["remove_player"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class ReplaceTokenRequest(TypedDict):
    """Ends a player's token, by default the sender's own. The reply holds the new `token`."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    player: NotRequired[int | None]
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["replace_token"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class ReplaceInviteRequest(TypedDict):
    """The host ends the invite and the read-only token. The reply holds the new ones."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["replace_invite"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


class RequireWitnessesRequest(TypedDict):
    """The host names up to 4 witnesses whose shares every draw must hold, in place of any named before. They need
    not be present. An empty list ends the requirement."""

    anchor: NotRequired[Link | None]
    """Refuses the command as `stale` unless the sender's next link is from the chain with this anchor."""
    client_seed: NotRequired[str | None]
    """The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command."""
    dry_run: NotRequired[bool | None]
    """Answers with the refusal or the resolved command. Nothing is drawn or logged."""
    expect_size: NotRequired[int | None]
    """Refuses the command as `stale` unless the log has exactly this many events."""
    keys: list[WitnessKey]
    nonce: NotRequired[int | None]
    """Refuses the command as `stale` unless this is the sender's next nonce."""
    required: NotRequired[list[WitnessKey] | None]
    """Refuses the command as `stale` unless the session requires exactly these witnesses."""
    type: Literal["require_witnesses"]
    witness: NotRequired[WitnessKey | None]
    """The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    part. Never change it in a retry."""


CommandBody: TypeAlias = (
    RollRequest | RollSealedRequest | RevealRequest | AmendRequest | DefineMacroRequest | RemoveMacroRequest |
    DefineDieRequest | PlaceMachineRequest | LayBeltRequest | RemoveMachineRequest | RemoveAreaRequest |
    RotateMachineRequest | ConfigureMachineRequest | ClearItemsRequest | PasteBlueprintRequest | UndoRequest |
    BuyUpgradeRequest | AdvanceRequest | SaveGameRequest | LoadGameRequest | DeleteSaveRequest | PauseRequest |
    ResumeRequest | RebuildRequest | UndoRestRequest | LoadEarlierRequest | LoadSpellbookRequest | StartFightRequest
    | JoinFightRequest | BeginFightRequest | MoveRequest | CastSpellRequest | EndTurnRequest | SurrenderRequest |
    CancelFightRequest | SayRequest | HideMessageRequest | SilencePlayerRequest | OpenMatchRequest | JoinMatchRequest
    | BeginMatchRequest | PlayRequest | LeaveMatchRequest | CancelMatchRequest | RemovePlayerRequest |
    ReplaceTokenRequest | ReplaceInviteRequest | CloseSessionRequest | RequireWitnessesRequest
)
"""A command, told apart by its `type`."""


class Draw(TypedDict):
    """The link that a command spent, and the seed that it was mixed with."""

    client_seed: str
    link: Link
    nonce: int
    """Counts the actor's drawing commands from 1, with no gaps."""


class PlayerJoinedOutcome(TypedDict):
    player: int
    type: Literal["player_joined"]


class PlayerRemovedOutcome(TypedDict):
    player: int
    type: Literal["player_removed"]


SessionOutcome: TypeAlias = PlayerJoinedOutcome | PlayerRemovedOutcome


RollItem: TypeAlias = int | str
"""One entry of a list."""


RollOutput: TypeAlias = int | str | list[RollItem]
"""A statement's result. In JSON it is a bare number, string or list."""


class RolledOutcome(TypedDict):
    faces: list[int]
    """Each draw, from 1."""
    outputs: list[RollOutput]
    """One for each statement."""
    type: Literal["rolled"]


RollFault: TypeAlias = (
    Literal["division_by_zero", "overflow", "not_an_integer", "no_sides", "missing_item", "too_few_items",
    "valueless_dice", "too_many_dice", "too_many_sides", "too_many_explosions", "too_many_rerolls",
    "too_many_repetitions", "too_many_copies", "too_much_text", "too_many_nodes"]
)
"""What went wrong in the middle of a roll."""


class RollFailedOutcome(TypedDict):
    code: RollFault
    faces: list[int]
    position: int
    """In the canonical form."""
    type: Literal["roll_failed"]


DiceOutcome: TypeAlias = RolledOutcome | RollFailedOutcome | AmendedOutcome


class EditedOutcome(TypedDict):
    """The edit's number, and how many machines it took away and added. A changed machine counts in both."""

    added: int
    edit: int
    removed: int
    type: Literal["edited"]


class ItemsClearedOutcome(TypedDict):
    """That many machines were emptied."""

    machines: int
    type: Literal["items_cleared"]


class TickedOutcome(TypedDict):
    """The game's tick and the hub's totals so far, so that a replay that drifts is caught."""

    delivered: int
    destroyed: int
    tick: int
    type: Literal["ticked"]


class UpgradeBoughtOutcome(TypedDict):
    """The track is now at that tier."""

    tier: int
    track: FactoryTrack
    type: Literal["upgrade_bought"]


class GameSavedOutcome(TypedDict):
    """The factory was kept as it stood at that tick."""

    tick: int
    type: Literal["game_saved"]


class GameLoadedOutcome(TypedDict):
    """The factory is back at that tick."""

    tick: int
    type: Literal["game_loaded"]


class SaveDeletedOutcome(TypedDict):
    """The save is forgotten."""

    type: Literal["save_deleted"]


class PausedOutcome(TypedDict):
    """The real-time clock has stopped."""

    type: Literal["paused"]


class ResumedOutcome(TypedDict):
    """The real-time clock runs again."""

    type: Literal["resumed"]


FactoryOutcome: TypeAlias = (
    EditedOutcome | ItemsClearedOutcome | TickedOutcome | ChapterCompletedOutcome | CampaignCompletedOutcome |
    UpgradeBoughtOutcome | GameSavedOutcome | GameLoadedOutcome | SaveDeletedOutcome | PausedOutcome | ResumedOutcome
)
"""What a factory command set off."""


class GameLoggedOutcome(TypedDict):
    """A game file's text, the first time that this session plays it."""

    source: str
    type: Literal["game_logged"]


class GameDescription(TypedDict):
    """All that the rules need to know of a game file without running it."""

    has_on_leave: bool
    has_on_timeout: bool
    has_waiting_for: bool
    hash: Digest
    """SHA-256 of the logged source."""
    hidden: bool
    max_players: int
    min_players: int
    moves: list[str]
    name: str
    title: str


class MatchSeal(TypedDict):
    """The server's promise of a match's secret, made before any client seed."""

    salt: KeySalt
    secret_hash: Digest
    """SHA-256 of the secret's 32 bytes."""


class MatchOpenedOutcome(TypedDict):
    game: GameDescription
    seal: NotRequired[MatchSeal | None]
    """Present exactly in a hidden match."""
    turn_seconds: NotRequired[int | None]
    type: Literal["match_opened"]


class MatchJoinedOutcome(TypedDict):
    seat: int
    type: Literal["match_joined"]


class MatchLeftOutcome(TypedDict):
    player: int
    type: Literal["match_left"]


class MatchMovedOutcome(TypedDict):
    """The game has run its setup, a move, `onTimeout` or `onLeave`."""

    lines: list[str]
    """From `say`. `{n}` stands for the name of the player in seat n."""
    state_hash: Digest
    """Of the state after it. In a hidden match it is keyed with the secret."""
    type: Literal["match_moved"]
    waiting_for: list[int]
    """Seats, in rising order."""


FailureCause: TypeAlias = Literal["error", "budget", "watchdog"]


class MoveFailedOutcome(TypedDict):
    """The game failed, and its state is as before."""

    cause: FailureCause
    line: NotRequired[int | None]
    """Of the game file. A hidden match does not tell it."""
    type: Literal["move_failed"]


MatchEnding: TypeAlias = Literal["finished", "cancelled", "abandoned", "aborted", "restored", "closed", "too_long"]


Secret: TypeAlias = str


class MatchEndedOutcome(TypedDict):
    ending: MatchEnding
    result: NotRequired[Any]
    secret: NotRequired[Secret | None]
    """A hidden match's secret, which opens every move and draw."""
    type: Literal["match_ended"]


MatchOutcome: TypeAlias = (
    GameLoggedOutcome | MatchOpenedOutcome | MatchJoinedOutcome | MatchLeftOutcome | MatchMovedOutcome |
    MoveFailedOutcome | MatchEndedOutcome
)


Outcome: TypeAlias = SessionOutcome | DiceOutcome | FactoryOutcome | ArenaOutcome | ChatOutcome | MatchOutcome
"""One thing that a command set off."""


class SignedRequest(TypedDict):
    """What the player signed."""

    body: str
    """The request's exact body."""
    signature: str
    """Ed25519, in base64."""


class Witness(TypedDict):
    """A witness's key, and the player whose seat it used."""

    key: WitnessKey
    """The key."""
    player: int
    """The player's number. That this is the key's owner is the server's word."""


class Witnessed(TypedDict):
    """Who witnessed a draw."""

    by: list[Witness]
    """Those whose shares are in the draw. The roller's own witness may be one."""
    link: Link
    """The hash of the draw's link and those shares. It stands in for the link in the roll seed, and in a seal."""
    missed: list[Witness]
    """Those that did not answer, by the server's word. If there are any, the server may have picked the result."""
    pledge: int
    """The event that fixed the command before any share was known."""


class Event(TypedDict):
    """One accepted command, with all that it set off."""

    actor: int
    """0 is the server, 1 the host, and other players count on from 2."""
    command: Command
    draw: NotRequired[Draw | None]
    """Present exactly when the command spent a link."""
    key: NotRequired[str | None]
    """The request's idempotency key."""
    outcomes: list[Outcome]
    raw: str
    """The event's postcard bytes in base64. The other fields are a rendering of them."""
    request_hash: NotRequired[Digest | None]
    """With a key: SHA-256 of the request's command as RFC 8785 JSON, without its seed or preconditions."""
    seq: int
    """Its place in the log, from 0."""
    signed: NotRequired[SignedRequest | None]
    tick: int
    """How many real-time ticks have ever run."""
    time: int
    """The server's Unix milliseconds, never falling."""
    witnessed: NotRequired[Witnessed | None]
    """Present exactly when the draw had witnesses. Their signatures and proofs are in `raw`."""


class Notice(TypedDict):
    """Something worth knowing that did not stop the command. It is never logged."""

    code: str
    """A stable name, such as `trailing-text`."""
    message: str
    """The same for people."""


TreeHash: TypeAlias = str


class RollComment(TypedDict):
    """A comment or a label. It never affects the roll."""

    statement: int
    """The statement that it stands in, from 1."""
    text: str
    """Plain text, never markup."""


DieCritical: TypeAlias = Literal["success", "failure"]
"""A critical mark. It never changes a result."""


DieOrigin: TypeAlias = Literal["initial", "reroll", "explosion"]
"""Why a `Die` was rolled."""


class RolledDie(TypedDict):
    """One die of a `Record`."""

    critical: NotRequired[DieCritical | None]
    """The mark of `cs` or `cf`."""
    custom: NotRequired[str | None]
    """The name of its custom die."""
    draw: NotRequired[int | None]
    """The index in `faces` of its first draw."""
    dropped: NotRequired[bool]
    """It was not kept."""
    exploded: NotRequired[bool]
    """It set off an extra roll."""
    face: NotRequired[str | None]
    """The id of its custom face."""
    failure: NotRequired[bool]
    """It was counted as a failure."""
    label: NotRequired[str | None]
    """The label of its custom face."""
    look: NotRequired[str | None]
    """The name of a style that the client defines."""
    natural: NotRequired[int | None]
    """The sum of its rolls, if that is not its value."""
    origin: NotRequired[DieOrigin]
    """Why it was rolled."""
    rerolled: NotRequired[bool]
    """Another die took its place."""
    rolls: NotRequired[list[int]]
    """Its rolls, if it has several. For a die taken again, see the first with the same `draw`."""
    sides: NotRequired[int | None]
    """How many sides it has, unless it is a listed value or a group's member."""
    success: NotRequired[bool]
    """It was counted as a success."""
    taken_again: NotRequired[bool]
    """It is a copy, made by `@`, `b` or `m`."""
    value: NotRequired[int | None]
    """Its final value, unless it is a custom die with none."""


class RollNode(TypedDict):
    """One part of the expression, each time that it ran."""

    cases: NotRequired[list[int]]
    """For a branch, the cases that held, from 0."""
    dice: NotRequired[list[int] | None]
    """For a set, where its dice start and end in the record's."""
    groups: NotRequired[list[list[int]]]
    """For `g`, the values in each group."""
    occurrences: NotRequired[list[list[int]]]
    """For `o`, each value counted and how often it appears, most frequent and then highest first."""
    positions: NotRequired[list[int]]
    """For a text list, the entries drawn, from 0."""
    span: list[int]
    """Where it starts and ends in the canonical form, in characters."""
    statement: int
    """From 1."""
    tally: NotRequired[list[list[str | int]]]
    """For custom dice, each face's id and how many show it, in order of first appearance."""
    value: RollOutput
    """What it gave."""


class Roll(TypedDict):
    """Everything about one roll."""

    canonical: str
    """What was rolled."""
    comments: NotRequired[list[RollComment]]
    """The comments and labels that were typed."""
    custom_dice: NotRequired[list[CustomDie]]
    """The definitions of the custom dice used."""
    dice: list[RolledDie]
    """Set by set, rerolled and dropped ones included."""
    faces: list[int]
    """Every draw, in order: `below(n) + 1`."""
    merges: NotRequired[list[list[int]]]
    """Pairs of a merged statement and the one that merged it."""
    nodes: list[RollNode]
    """Every part of the expression but plain numbers, in the order in which they finished."""
    notices: NotRequired[list[Notice]]
    """What the player should hear."""
    outputs: list[RollOutput]
    """One for each statement."""
    rounding: Rounding
    """How divisions were rounded."""
    sides: list[int]
    """The `n` of every draw."""
    text: str
    """One line for people."""
    totals: list[int | None]
    """For each statement its output, or null if that is no integer or its dice were merged."""


class CommandReceipt(TypedDict):
    """The receipt of a command that was logged, now or by an earlier request with the same idempotency key."""

    checkpoint: str
    """A signed note: the origin, the log's size and its root."""
    commitment: NotRequired[str | None]
    """The signed commitment to the link, if the event drew."""
    event: Event
    invite: NotRequired[str | None]
    """After `replace_invite` or `remove_player`."""
    key: NotRequired[str | None]
    """The server's verifier key, to compare with the one that you trust."""
    move_key: NotRequired[Secret | None]
    """After `play` in a hidden match: the key that opens this one move, so that its sender can check what was
    logged."""
    next_commitment: NotRequired[str | None]
    """The signed commitment to the actor's next chain, if the event brought one."""
    notices: NotRequired[list[Notice]]
    """How the request was read. Only the first reply has these, and nothing signs them. By default []."""
    post: NotRequired[str | None]
    """If the query asked for it: the event and its notices, ready for a forum. Nothing signs it."""
    proof: list[TreeHash]
    """The siblings on the way from the event's leaf to the checkpoint's root."""
    read_token: NotRequired[str | None]
    """After `replace_invite` or `remove_player`, in a private session."""
    roll: NotRequired[Roll | None]
    """Every die of a roll. It is not logged: a verifier rolls again and compares."""
    token: NotRequired[str | None]
    """After `replace_token`."""
    url: str
    """The event's page."""
    witnessed: NotRequired[Witnessed | None]
    """Who witnessed the draw, if it had witnesses. The event's `raw` holds all that proves it."""


class DryRun(TypedDict):
    """The command would have been accepted. Nothing was drawn or logged."""

    command: Command
    """The command as it would be logged."""
    dry_run: bool
    """Always true."""
    notices: list[Notice]


CommandReply: TypeAlias = CommandReceipt | DryRun


Consistency = TypedDict("Consistency", {
    "from": int,
    "proof": list[TreeHash],
    "to": int,
})
"""RFC 6962's proof that the log at size `from` is a prefix of the log at size `to`."""


class CreateSession(TypedDict):
    factory: NotRequired[FactoryOptions | None]
    host: NotRequired[str | None]
    """The host's name as a player; `host` by default."""
    name: NotRequired[str | None]
    """The session's name."""
    public_key: NotRequired[PublicKey | None]
    """With a key, the host must sign every command."""
    visibility: NotRequired[Visibility | None]


SessionId: TypeAlias = str


class Created(TypedDict):
    commitment: str
    """The signed commitment to the host's first 256 draws."""
    invite: str
    """The secret that lets others join."""
    origin: str
    """The name under which this session's notes are signed."""
    player: int
    """Always 1."""
    read_token: NotRequired[str | None]
    """The secret that lets others read, in a private session."""
    required: NotRequired[list[WitnessKey] | None]
    """The keys of the witnesses that the session requires, which are none at first."""
    session: SessionId
    token: str
    """The host's secret. It is shown only now."""


class FactoryHeldTool(TypedDict):
    facing: FactoryDirection
    kind: FactoryMachineKind
    tool: Literal["build"]


FactoryHeld: TypeAlias = FactoryHeldTool
"""What is in a player's hand."""


class Cursor(TypedDict):
    """Where another player points. It is passed on, never logged."""

    holds: NotRequired[FactoryHeld | None]
    player: int
    x: int
    y: int


class CursorMove(TypedDict):
    """The tile that a player points at, and what they hold over it."""

    holds: NotRequired[FactoryHeld | None]
    x: int
    y: int


FactoryItem: TypeAlias = str
"""A dye such as `red`, or a shape such as `RuRu----:CgCgCgCg`."""


class FactoryDeposit(TypedDict):
    """A square of tiles that yields one item for ever."""

    item: FactoryItem
    size: int
    """The length of a side."""
    x: int
    """Its westmost column."""
    y: int
    """Its northmost row."""


class Deposits(TypedDict):
    deposits: list[FactoryDeposit]


DiceDialect: TypeAlias = Literal["roll20", "foundry", "avrae", "rolisteam"]
"""A virtual table or bot whose notation is built in."""


class DiceExpression(TypedDict):
    dice: NotRequired[list[CustomDie] | None]
    """The custom dice that `expr` may use, as a session's view or a roll's command gives them."""
    expr: str
    """The roll, such as `4d6kh3`."""
    notation: NotRequired[str | None]
    """`roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`."""
    rounding: NotRequired[Rounding | None]
    """How divisions are rounded. The default is `floor`."""
    strict: NotRequired[bool | None]
    """Turns the typing aids off."""


class TotalChance(TypedDict):
    at_least: float
    """The chance of this total or a higher one."""
    at_least_exact: NotRequired[str | None]
    """`at_least` as a fraction, likewise."""
    probability: float
    """The chance of this total, from 0 to 1."""
    probability_exact: NotRequired[str | None]
    """`probability` as a fraction. It is given for up to 1,000 totals and texts, unless there is a remainder or it
    is very long."""
    total: int


class TextChance(TypedDict):
    probability: float
    """The chance of this text, from 0 to 1."""
    probability_exact: NotRequired[str | None]
    """`probability` as a fraction, given as it is for a total."""
    text: str
    """Plain text, never markup."""


class StatementOdds(TypedDict):
    distribution: list[TotalChance]
    """Every total that can come up, from the lowest. It is empty if the statement always gives a text."""
    mean: float
    """The average total, over the rolls that give a number. It is 0 if none does."""
    mean_exact: NotRequired[str | None]
    """The mean as a fraction, such as `553/40`, unless there is a remainder or no total, or it is very long."""
    remainder: float
    """The chance of the long runs of explosions that were left out. No other chance is off by more."""
    texts: list[TextChance]
    """Every text that can come up, in written order."""


class DiceOdds(TypedDict):
    canonical: str
    """What the odds are of."""
    distribution: list[TotalChance]
    """Every total that can come up, from the lowest. It is empty if the statement always gives a text."""
    earlier: list[StatementOdds]
    """The odds of the statements before the last, in order."""
    mean: float
    """The average total, over the rolls that give a number. It is 0 if none does."""
    mean_exact: NotRequired[str | None]
    """The mean as a fraction, such as `553/40`, unless there is a remainder or no total, or it is very long."""
    notices: list[Notice]
    remainder: float
    """The chance of the long runs of explosions that were left out. No other chance is off by more."""
    texts: list[TextChance]
    """Every text that can come up, in written order."""


MacroView = TypedDict("MacroView", {
    "expr": str,
    "for": NotRequired[str | None],
    "name": str,
    "player": int,
    "player_name": NotRequired[str | None],
    "shared": bool,
})


class SealView(TypedDict):
    player: int
    player_name: NotRequired[str | None]
    seal: Digest
    seq: int


class DiceView(TypedDict):
    dice: list[CustomDie]
    """The custom dice."""
    macros: list[MacroView]
    rolls: int
    """How many rolls were made, sealed and failed ones included."""
    seals: list[SealView]
    """The sealed rolls not yet revealed."""


class EventPage(TypedDict):
    events: list[Event]
    next: NotRequired[int | None]
    """The `from` of the next page, or null at the end of the log."""
    tokens: NotRequired[dict[str, str]]
    """In a private session, the token that opens each of these events alone, by its `seq`."""


FactoryFixture = TypedDict("FactoryFixture", {
    "facing": FactoryDirection,
    # A belt's input side.
    "from": NotRequired[FactoryDirection | None],
    # How many numbers of a frame's `holders` are its own: its slots in travel order, or its inputs and outputs.
    "holders": int,
    "kind": FactoryMachineKind,
    # Of a rotator or a blueprint cutter.
    "setting": NotRequired[str | None],
    # The anchor of what a belt or tunnel is linked to.
    "to": NotRequired[list[int] | None],
    "x": int,
    "y": int,
})
"""A machine without what is in it."""


FactoryPalette = TypedDict("FactoryPalette", {
    "from": int,
    "items": list[FactoryItem],
})
"""Cut the list of items to the length `from`, then append `items`."""


class FactoryFrame(TypedDict):
    """What changed in a rectangle since the frame before. The first frame has everything. `holders`, `activity` and
    `stored` go through the machines by anchor: `y`, then `x`."""

    activity: NotRequired[str | None]
    """A letter for each machine but the belts: `.` idle, `w` working, `u` unpaired, `i` wrong item, `b` blocked, `f`
    no fuel."""
    holders: NotRequired[str | None]
    """A number for each holder: 0 if it is empty, else 1 + 2 × the item's place in the palette, and 1 more if the
    item moves at the coming beat. Each base64url digit has five bits, lowest first, and 32 if more follow."""
    palette: NotRequired[FactoryPalette | None]
    placed: list[FactoryFixture]
    """Machines that are new or changed."""
    removed: list[list[int]]
    """The anchors of machines that are gone."""
    state: dict[str, Any]
    """The fields of the view that changed, other than `tick` and `machines`."""
    stored: NotRequired[list[int] | None]
    """The number of items in each storage."""
    tick: int


class FactoryGoal(TypedDict):
    """Something that a chapter asks for."""

    have: int
    need: int
    shapes: list[FactoryItem]
    """Any of them counts."""


FactoryGroup = TypedDict("FactoryGroup", {
    # Their anchors.
    "at": list[list[int]],
    "facing": FactoryDirection,
    # The input side of belts.
    "from": NotRequired[FactoryDirection | None],
    "kind": FactoryMachineKind,
    # Of rotators or blueprint cutters.
    "setting": NotRequired[str | None],
})
"""Machines that differ only in where they stand."""


class FactoryInput(TypedDict):
    """A port, and the item in its buffer."""

    item: NotRequired[FactoryItem | None]
    side: FactoryDirection
    x: int
    y: int


class FactoryJob(TypedDict):
    """The job in progress."""

    left: int
    """In ticks."""
    results: list[FactoryItem | None]
    """By output. Null where nothing comes out."""


FactoryProblem: TypeAlias = Literal["unpaired", "wrong_item", "blocked", "no_fuel"]
"""Why a machine is not doing its work."""


class FactoryOutput(TypedDict):
    """A port that items leave by."""

    item: NotRequired[FactoryItem | None]
    side: FactoryDirection
    to: NotRequired[list[int] | None]
    """The anchor of the linked machine, or `[0, 0]` for the hub."""
    x: int
    y: int


FactoryMachine = TypedDict("FactoryMachine", {
    "facing": FactoryDirection,
    # A belt's input side.
    "from": NotRequired[FactoryDirection | None],
    "kind": FactoryMachineKind,
    "problem": NotRequired[FactoryProblem | None],
    # Of a rotator or a blueprint cutter.
    "setting": NotRequired[str | None],
    "x": int,
    "y": int,
    # The underground slots after a `tunnel_in`, in travel order.
    "hidden": NotRequired[list[FactoryItem | None] | None],
    # Rear, then front.
    "slots": NotRequired[list[FactoryItem | None]],
    # The anchor of the linked machine, or `[0, 0]` for the hub.
    "to": NotRequired[list[int] | None],
    # The jobs that the coal already burnt will still power.
    "fuel": NotRequired[int | None],
    "inputs": NotRequired[list[FactoryInput]],
    "job": NotRequired[FactoryJob | None],
    # The input that a splitter tries first.
    "next_in": NotRequired[int | None],
    # The output that a splitter tries first.
    "next_out": NotRequired[int | None],
    "outputs": NotRequired[list[FactoryOutput]],
    # A storage's queue as runs of `[item, count]`, oldest first.
    "stored": NotRequired[list[list[FactoryItem | int]] | None],
})
"""A machine and what is in it."""


class FactoryOverview(TypedDict):
    """What changed on the whole map since the message before. The first message has everything."""

    placed: list[FactoryGroup]
    """Machines that are new or changed."""
    removed: list[list[int]]
    """The anchors of machines that are gone."""
    state: dict[str, Any]
    """The fields of the view that changed, other than `tick` and `machines`."""
    tick: int


class FactoryPrice(TypedDict):
    """The price of a track's next tier."""

    have: int
    need: int
    open: bool
    """Whether the campaign has got far enough. The hub collects only for an open tier."""
    shape: FactoryItem


FactoryStatus: TypeAlias = Literal["playing", "won"]
"""Whether the campaign has ended. The factory runs on either way."""


class FactorySave(TypedDict):
    """A saved factory."""

    chapter: NotRequired[int | None]
    machines: int
    name: str
    player: int
    """Who saved it."""
    seq: int
    """The event that saved it."""
    status: FactoryStatus
    tick: int
    """The play time, at 20 ticks a second."""
    time: int
    """When, in Unix milliseconds."""


class FactoryUndoKeys(TypedDict):
    """The `edit` that a player's undo and redo keys should send in an `undo` command."""

    player: int
    redo: NotRequired[int | None]
    undo: NotRequired[int | None]


class FactoryUpgrade(TypedDict):
    """Where a track stands."""

    next: NotRequired[FactoryPrice | None]
    """Null at tier 5."""
    tier: int


class FactoryView(TypedDict):
    """The factory at one tick."""

    beat_ticks: int
    """The ticks from one beat of the belts to the next."""
    chapter: NotRequired[int | None]
    """Null in a sandbox and after the end."""
    clock: FactoryClock
    delivered: dict[str, int]
    """Counts of the first 1,024 different items to enter the hub."""
    delivered_total: int
    destroyed: int
    """The items that no goal or upgrade needed."""
    earlier: list[FactorySave]
    """Up to 10 factories that were `before load` until a later load took the name, oldest first."""
    edits: int
    """The number of the newest edit."""
    goals: list[FactoryGoal]
    history: list[FactoryUndoKeys]
    machine_count: int
    """In the whole factory."""
    machines: list[FactoryMachine]
    """By anchor: `y`, then `x`."""
    map: FactoryMap
    max_advance: int
    """The most ticks that one `advance` may run."""
    mode: FactoryMode
    next_goals: list[FactoryGoal]
    """The goals of the chapter after this one."""
    next_unlock: NotRequired[FactoryMachineKind | None]
    """The kind that completing this chapter unlocks."""
    paused: bool
    saves: list[FactorySave]
    seed: int
    status: FactoryStatus
    tick: int
    """The game's own tick, which `advance` and `load_game` move too."""
    unlocked: list[FactoryMachineKind]
    upgrades: dict[str, FactoryUpgrade]
    won_at: NotRequired[int | None]
    """The tick in which the last chapter ended."""


class PlayerCount(TypedDict):
    max: int
    min: int


class OfferedGame(TypedDict):
    """What a file says of itself."""

    description: NotRequired[str | None]
    has_on_leave: bool
    has_on_timeout: bool
    has_screen: bool
    has_waiting_for: bool
    hash: Digest
    """SHA-256 of the file's text, as the log will have it."""
    hidden: bool
    """The file has a `view`, so its matches are hidden until they end."""
    moves: list[str]
    name: str
    options: NotRequired[Any]
    """The form that the host fills in, as the file gives it."""
    players: PlayerCount
    title: str
    turn_seconds: NotRequired[int | None]
    """The clock of a match that is opened without one."""


class GameList(TypedDict):
    games: list[OfferedGame]


class Join(TypedDict):
    invite: str
    name: str
    public_key: NotRequired[PublicKey | None]
    """With a key, the player must sign every command."""


class Joined(TypedDict):
    commitment: str
    """The signed commitment to the player's first 256 draws."""
    player: int
    required: NotRequired[list[WitnessKey] | None]
    """The keys of the witnesses that the session requires."""
    token: str
    """The player's secret. It is shown only now."""


class ListedSession(TypedDict):
    closed: bool
    host: str
    """The host's name."""
    name: str
    opened_at: int
    """Unix milliseconds."""
    session: SessionId
    size: int


class ReachableCell(TypedDict):
    mp: int
    """What the walk costs."""
    path: list[ArenaCell]
    """Each cell stepped on."""
    x: int
    y: int


class SpellCard(TypedDict):
    """One level of a spell, with its level string taken apart."""

    ap: int
    """Its cost."""
    area: int
    critical_chance: int
    critical_multiplier: int
    duration: int
    """The cooldown that a cast starts."""
    effects: list[SpellEffectCard]
    element: int
    """0 neutral, 1 earth, 2 fire, 3 water, 4 air."""
    id: int
    level: int
    """The level described here."""
    levels: list[int]
    """The levels at which it may be cast."""
    max: int
    min: int
    name: str
    range: int
    sprite: int
    sprite_info: str
    targets: SpellTargets
    text: str
    """All that follows, in English."""
    type: int
    """0 direct attack, 1 damage, 2 heal, 3 buff, 4 debuff, 5 control, 6 area."""


class LiveArenaPreview(TypedDict):
    """One game as it is now."""

    critical: NotRequired[CastForecast | None]
    """What the aimed cast would do on a critical."""
    detail: NotRequired[str | None]
    """The same for people."""
    error: NotRequired[str | None]
    """The code of the refusal that the move or the cast would meet."""
    fight: NotRequired[int | None]
    fighter: NotRequired[int | None]
    """The active fighter's id."""
    legal: list[ArenaCell]
    """Where the spell may be aimed, in reading order."""
    normal: NotRequired[CastForecast | None]
    """What the aimed cast would do without a critical."""
    reachable: list[ReachableCell]
    """Where it can walk, nearest first."""
    size: int
    """How many events the log had."""
    spell: NotRequired[SpellCard | None]
    turn: NotRequired[int | None]


class LiveArenaView(TypedDict):
    """One game as it is now."""

    fight: NotRequired[FightView | None]
    """The open lobby, the running fight or the last one."""
    game: str
    """Always `arena`."""
    phase: ArenaPhase
    size: int
    """How many events the log had."""
    spellbook: SpellbookSummary
    standings: list[ArenaStanding]


class LiveChatPage(TypedDict):
    """One game as it is now."""

    hidden: list[int]
    """The events of the messages that the host has hidden."""
    messages: list[ChatMessage]
    """Newest first."""
    next: NotRequired[int | None]
    """The `from` of the page of earlier messages, or null if there is none."""
    silenced: list[int]
    """The players whose messages are refused."""
    size: int
    """How many events the log had."""


class LiveDiceView(TypedDict):
    """One game as it is now."""

    dice: list[CustomDie]
    """The custom dice."""
    macros: list[MacroView]
    rolls: int
    """How many rolls were made, sealed and failed ones included."""
    seals: list[SealView]
    """The sealed rolls not yet revealed."""
    size: int
    """How many events the log had."""


class LiveFactoryView(TypedDict):
    """One game as it is now."""

    beat_ticks: int
    """The ticks from one beat of the belts to the next."""
    chapter: NotRequired[int | None]
    """Null in a sandbox and after the end."""
    clock: FactoryClock
    delivered: dict[str, int]
    """Counts of the first 1,024 different items to enter the hub."""
    delivered_total: int
    destroyed: int
    """The items that no goal or upgrade needed."""
    earlier: list[FactorySave]
    """Up to 10 factories that were `before load` until a later load took the name, oldest first."""
    edits: int
    """The number of the newest edit."""
    goals: list[FactoryGoal]
    history: list[FactoryUndoKeys]
    machine_count: int
    """In the whole factory."""
    machines: list[FactoryMachine]
    """By anchor: `y`, then `x`."""
    map: FactoryMap
    max_advance: int
    """The most ticks that one `advance` may run."""
    mode: FactoryMode
    next_goals: list[FactoryGoal]
    """The goals of the chapter after this one."""
    next_unlock: NotRequired[FactoryMachineKind | None]
    """The kind that completing this chapter unlocks."""
    paused: bool
    saves: list[FactorySave]
    seed: int
    size: int
    """How many events the log had."""
    status: FactoryStatus
    tick: int
    """The game's own tick, which `advance` and `load_game` move too."""
    unlocked: list[FactoryMachineKind]
    upgrades: dict[str, FactoryUpgrade]
    won_at: NotRequired[int | None]
    """The tick in which the last chapter ended."""


class MatchDeal(TypedDict):
    """The draw that set a match up."""

    seq: int
    witnessed: NotRequired[Witnessed | None]


class MatchLine(TypedDict):
    seq: int
    text: str
    """`{n}` stands for the name of the player in seat n, and `{{` for a brace."""


MatchPhase: TypeAlias = Literal["lobby", "running", "ended", "idle"]


class MatchPlayer(TypedDict):
    left: bool
    name: str
    player: int


class LiveMatchView(TypedDict):
    """One game as it is now."""

    deadline: NotRequired[int | None]
    """When the turn's time is up, in Unix milliseconds."""
    deal: NotRequired[MatchDeal | None]
    ended: NotRequired[int | None]
    ending: NotRequired[MatchEnding | None]
    game: NotRequired[str | None]
    """The game's name."""
    hash: NotRequired[Digest | None]
    """Of the game file."""
    hidden: bool
    lines: list[MatchLine]
    """The latest 100 lines from `say`."""
    max_players: NotRequired[int | None]
    min_players: NotRequired[int | None]
    moves: list[str]
    number: int
    """Counts this session's matches from 1."""
    opened: NotRequired[int | None]
    """The events that opened it and ended it."""
    phase: MatchPhase
    players: list[MatchPlayer]
    """By seat."""
    result: NotRequired[Any]
    screen: NotRequired[Any]
    """From the game's `screen`."""
    screen_error: NotRequired[str | None]
    """Why `view` or `screen` is missing, if the game failed to make it."""
    seat: NotRequired[int | None]
    """The caller's."""
    secret: NotRequired[Secret | None]
    """A hidden match's, once it has ended."""
    secret_hash: NotRequired[Digest | None]
    size: int
    """How many events the log had."""
    state_hash: NotRequired[Digest | None]
    """Of the game's own state."""
    steps: int
    """How many times the game has been run: its setup, moves, time-outs and leavers."""
    title: NotRequired[str | None]
    turn_seconds: NotRequired[int | None]
    view: NotRequired[Any]
    """From the game's `view`, or its whole state if it has none."""
    waiting_for: list[int]
    """The seats that must act."""


Markup: TypeAlias = Literal["markdown", "bbcode", "html", "text"]
"""The language of a ready-made post."""


class MatchRecord(TypedDict):
    """The session's latest match."""

    deal: NotRequired[MatchDeal | None]
    ended: NotRequired[int | None]
    ending: NotRequired[MatchEnding | None]
    game: NotRequired[str | None]
    """The game's name."""
    hash: NotRequired[Digest | None]
    """Of the game file."""
    hidden: bool
    lines: list[MatchLine]
    """The latest 100 lines from `say`."""
    max_players: NotRequired[int | None]
    min_players: NotRequired[int | None]
    moves: list[str]
    number: int
    """Counts this session's matches from 1."""
    opened: NotRequired[int | None]
    """The events that opened it and ended it."""
    phase: MatchPhase
    players: list[MatchPlayer]
    """By seat."""
    result: NotRequired[Any]
    secret: NotRequired[Secret | None]
    """A hidden match's, once it has ended."""
    secret_hash: NotRequired[Digest | None]
    state_hash: NotRequired[Digest | None]
    """Of the game's own state."""
    steps: int
    """How many times the game has been run: its setup, moves, time-outs and leavers."""
    title: NotRequired[str | None]
    turn_seconds: NotRequired[int | None]
    waiting_for: list[int]
    """The seats that must act."""


class MatchSight(TypedDict):
    """What one viewer sees."""

    screen: NotRequired[Any]
    """From the game's `screen`."""
    screen_error: NotRequired[str | None]
    """Why `view` or `screen` is missing, if the game failed to make it."""
    view: NotRequired[Any]
    """From the game's `view`, or its whole state if it has none."""


StepKind: TypeAlias = Literal["setup", "move", "timeout", "leave"]


class MatchStep(TypedDict):
    args: NotRequired[Any]
    error: NotRequired[str | None]
    """Why the step failed, if it did."""
    kind: StepKind
    lines: list[str]
    move: NotRequired[str | None]
    seat: NotRequired[int | None]
    """Who moved or left."""
    seats: list[MatchSight]
    seq: int
    spectator: MatchSight
    state: NotRequired[Any]
    """The game's whole state after the step."""
    step: int
    steps: int
    waiting_for: list[int]


class Me(TypedDict):
    anchor: Link
    """The anchor of the chain that it will come from."""
    commitments: list[str]
    """The signed commitments to the caller's unspent links, in the order of use."""
    invite: NotRequired[str | None]
    """The present invite, for the host."""
    name: str
    nonce: int
    """The nonce of the caller's next draw."""
    player: int
    read_token: NotRequired[str | None]
    """The present read-only token, in a private session."""
    required: NotRequired[list[WitnessKey] | None]
    """The keys of the witnesses that the session requires."""


class Opening(TypedDict):
    """What is fixed when a session opens."""

    factory: FactoryOptions
    host: str
    """The host's name."""
    key: str
    """The server's verifier key."""
    name: str
    origin: str
    public_key: NotRequired[PublicKey | None]
    """The host's key, if the host signs commands."""
    rules: int
    """The version of every game's rules and limits."""
    visibility: Visibility


Order: TypeAlias = Literal["oldest", "newest"]


class ParsedDice(TypedDict):
    canonical: str
    """What would be rolled."""
    comments: list[RollComment]
    notices: list[Notice]


class Player(TypedDict):
    name: str
    player: int
    public_key: NotRequired[PublicKey | None]
    removed: bool


class Pledge(TypedDict):
    """The server fixes commands that may draw, before their witnesses give their shares. Each then gets its own
    event."""

    commands: list[PledgedCommand]
    witnesses: list[NamedWitness]
    """In the order of their keys."""


class PresentPlayer(TypedDict):
    away: bool
    """Whether all their feeds are in pages that they are not looking at."""
    place: NotRequired[str | None]
    """What they last said that they are looking at."""
    player: int


class Present(TypedDict):
    """Those who have a feed open with `also=presence`."""

    players: list[PresentPlayer]
    """By number, each once."""
    spectators: int
    """How many such feeds are not a member's."""


class Problem(TypedDict):
    """A problem with the members that RFC 9457 adds. Its `code` tells problems apart, so the type stays blank."""

    code: str
    """A stable name for the cause, such as `tile_occupied`."""
    detail: str
    """What went wrong and what to do, for people."""
    status: int
    """The HTTP status."""
    title: str
    """The status in words."""
    type: str
    """Always `about:blank`."""


class ProvenEvent(TypedDict):
    """An event's bytes, with the proof that they are under the checkpoint."""

    proof: list[TreeHash]
    raw: Base64


class QrLink(TypedDict):
    link: str
    """Up to 500 bytes."""


class QrPicture(TypedDict):
    svg: str
    """An SVG document, black on white, with its margin."""


class Receipt(TypedDict):
    """One event, with proof that it is in the signed log. It verifies offline with the server's public key alone."""

    checkpoint: str
    """A signed note: the origin, the log's size and its root."""
    commitment: NotRequired[str | None]
    """The signed commitment to the link, if the event drew."""
    event: Event
    key: NotRequired[str | None]
    """The server's verifier key, to compare with the one that you trust."""
    next_commitment: NotRequired[str | None]
    """The signed commitment to the actor's next chain, if the event brought one."""
    notices: NotRequired[list[Notice]]
    """How the request was read. Only the first reply has these, and nothing signs them. By default []."""
    proof: list[TreeHash]
    """The siblings on the way from the event's leaf to the checkpoint's root."""
    roll: NotRequired[Roll | None]
    """Every die of a roll. It is not logged: a verifier rolls again and compares."""
    url: str
    """The event's page."""
    witnessed: NotRequired[Witnessed | None]
    """Who witnessed the draw, if it had witnesses. The event's `raw` holds all that proves it."""


ReceiptFormat: TypeAlias = Literal["json", "tlog-proof", "markdown", "bbcode", "html", "text"]


class RequiredWitness(TypedDict):
    """A key that the host requires."""

    key: WitnessKey
    """Its public key."""
    player: NotRequired[int | None]
    """Whose it is, if it is present or has been in a pledge."""
    present: bool
    """Whether it is connected."""


RollSeed: TypeAlias = str


class RollDice(TypedDict):
    dice: NotRequired[list[CustomDie] | None]
    """The custom dice that `expr` may use, as a session's view or a roll's command gives them."""
    expr: str
    """The roll, such as `4d6kh3`."""
    notation: NotRequired[str | None]
    """`roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`."""
    rounding: NotRequired[Rounding | None]
    """How divisions are rounded. The default is `floor`."""
    seed: NotRequired[RollSeed | None]
    """The replay id of an earlier roll, to get its dice again. It is random by default."""
    strict: NotRequired[bool | None]
    """Turns the typing aids off."""


class RollEvent(TypedDict):
    """An event, with its dice as its receipt shows them."""

    actor: int
    """0 is the server, 1 the host, and other players count on from 2."""
    command: Command
    draw: NotRequired[Draw | None]
    """Present exactly when the command spent a link."""
    key: NotRequired[str | None]
    """The request's idempotency key."""
    outcomes: list[Outcome]
    raw: str
    """The event's postcard bytes in base64. The other fields are a rendering of them."""
    request_hash: NotRequired[Digest | None]
    """With a key: SHA-256 of the request's command as RFC 8785 JSON, without its seed or preconditions."""
    roll: NotRequired[Roll | None]
    """Absent if the roll is sealed, or failed."""
    seq: int
    """Its place in the log, from 0."""
    signed: NotRequired[SignedRequest | None]
    tick: int
    """How many real-time ticks have ever run."""
    time: int
    """The server's Unix milliseconds, never falling."""
    witnessed: NotRequired[Witnessed | None]
    """Present exactly when the draw had witnesses. Their signatures and proofs are in `raw`."""


class RollPage(TypedDict):
    events: list[RollEvent]
    """Rolls, sealed rolls and reveals, and amendments if they were asked for."""
    next: NotRequired[int | None]
    """The `from` of the next page, or null at the end. One request searches a bounded part of the log, so even an
    empty page can have a next."""
    senders: dict[str, str]
    """The name of each player who sent one of them, by the `actor` that an event has."""
    tokens: NotRequired[dict[str, str]]
    """In a private session, the token that opens each of these events alone, by its `seq`."""


class RolledDice(TypedDict):
    """Everything about one roll."""

    canonical: str
    """What was rolled."""
    comments: NotRequired[list[RollComment]]
    """The comments and labels that were typed."""
    custom_dice: NotRequired[list[CustomDie]]
    """The definitions of the custom dice used."""
    dice: list[RolledDie]
    """Set by set, rerolled and dropped ones included."""
    faces: list[int]
    """Every draw, in order: `below(n) + 1`."""
    merges: NotRequired[list[list[int]]]
    """Pairs of a merged statement and the one that merged it."""
    nodes: list[RollNode]
    """Every part of the expression but plain numbers, in the order in which they finished."""
    notices: list[Notice]
    """What the player should hear."""
    outputs: list[RollOutput]
    """One for each statement."""
    rounding: Rounding
    """How divisions were rounded."""
    seed: NotRequired[RollSeed | None]
    """The replay id, which gives the same dice again."""
    sides: list[int]
    """The `n` of every draw."""
    text: str
    """One line for people."""
    totals: list[int | None]
    """For each statement its output, or null if that is no integer or its dice were merged."""


class ServerKey(TypedDict):
    key: str
    """The verifier key that checks every checkpoint and commitment."""
    name: str


class SessionInfo(TypedDict):
    closed: bool
    factory: FactoryOptions
    name: str
    opened_at: int
    """Unix milliseconds."""
    origin: str
    players: list[Player]
    rules: int
    """The version of the rules that it is played by."""
    session: SessionId
    size: int
    """How many events its log has."""
    visibility: Visibility


class SessionPage(TypedDict):
    next: NotRequired[SessionId | None]
    """The `from` of the next page, or null on the last."""
    sessions: list[ListedSession]


class ShownCheckpoint(TypedDict):
    """A checkpoint that a client has kept."""

    checkpoint: str
    """The signed note, as the server gave it."""


class State(TypedDict):
    """The world after the log's first `size` events."""

    arena: ArenaView
    chat: ChatView
    dice: DiceView
    factory: FactoryView
    matches: MatchRecord
    size: int
    state_hash: Digest
    """SHA-256 over the games' views. One release gives one hash: live, after a restart and in an audit."""


class TranslateDice(TypedDict):
    dialect: DiceDialect
    """The table to write for."""
    dice: NotRequired[list[CustomDie] | None]
    """The custom dice that `expr` may use, as a session's view or a roll's command gives them."""
    expr: str
    """The roll, such as `4d6kh3`."""
    notation: NotRequired[str | None]
    """`roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`."""
    rounding: NotRequired[Rounding | None]
    """How divisions are rounded. The default is `floor`."""
    strict: NotRequired[bool | None]
    """Turns the typing aids off."""


class TranslatedDice(TypedDict):
    canonical: str
    """What was translated."""
    notices: list[Notice]
    text: str
    """The other table's commands, one a line."""


class Visit(TypedDict):
    """The first message of presence in a feed."""

    visit: int
    """Names this feed in `POST …/presence`."""


class Whereabouts(TypedDict):
    away: NotRequired[bool | None]
    place: str
    """1 to 20 lower-case letters, such as a game's name."""
    visit: int
    """From the feed's message `visit`."""


class WitnessAnswer(TypedDict):
    """A witness's shares of a pledge's draws."""

    key: WitnessKey
    lost: int
    """How often the witness has gone on past a restore that lost events which it had seen."""
    pledge: int
    """The pledge's event."""
    proofs: list[Base64]
    """One VRF proof for each pledged command, in order."""
    signature: Base64
    """Over the pledge, its witnesses and `lost`."""


class WitnessCursor(TypedDict):
    """Where a witness's memory stands."""

    open: NotRequired[int | None]
    """The pledge that it answered, and has not seen settled."""
    size: int
    """The size of the latest checkpoint that it holds, or 0."""


class WitnessHello(TypedDict):
    """Shows that a connection holds a witness's key, and says where that witness's memory stands."""

    challenge: Challenge
    key: WitnessKey
    open: NotRequired[int | None]
    """The pledge that it answered, and has not seen settled."""
    signature: Base64
    """Over the server's key, the origin, the player and the challenge."""
    size: int
    """The size of the latest checkpoint that it holds, or 0."""


WitnessNews = TypedDict("WitnessNews", {
    "checkpoint": str,
    # Shows that the checkpoint extends the one of size `from.size`.
    "consistency": list[TreeHash],
    # The memory that it was made for.
    "from": WitnessCursor,
    # The open pledge, if it names the witness.
    "pledge": NotRequired[ProvenEvent | None],
    # The log's latest restore.
    "restore": NotRequired[ProvenEvent | None],
    # The first command's event of the pledge `from.open`, and of the latest pledge that names the witness.
    "settled": list[ProvenEvent],
})
"""All that a witness must check before it answers."""


class Witnesses(TypedDict):
    """A session's witnesses, each list in the order of its keys. Presence is the server's word."""

    present: list[Witness]
    """Those who are connected and may be asked, required or not."""
    required: list[RequiredWitness]
    """Those without whom nothing is drawn."""
