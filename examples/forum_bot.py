#!/usr/bin/env python3
"""Answers the [roll] and [amend] tags of one forum post. Call it from your forum's hook, and post what it prints.

    ASTRAGAL_TOKEN=… forum_bot.py SESSION_URL markdown|bbcode|html|text < post.json

The post is {"url": …, "author": …, "created_at": …, "text": …}. Add "updated_at" if the hook also sees edits, and
"account" if authors can change their names. Running it again prints the same rolls.
Needs `pip install ./clients/python`.
"""

import hashlib
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any, cast

from astragal import AstragalError, Command, Player, RefusedError, Session, UnavailableError
from astragal.schemas import Markup

Json = dict[str, Any]

TAG = re.compile(r"\[(roll|amend)(?:=([^\]]*))?\](.*?)\[/\1\]", re.IGNORECASE | re.DOTALL)
QUOTE_MARK = re.compile(r"(\[/?(?:quote|code)\b[^\[\]]*\])", re.IGNORECASE)
AMENDMENT = re.compile(r"\s*([-+]?\d{1,9})\s+(.+)", re.DOTALL)


def digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()


def unquoted(text: str) -> str:
    """The text without its quotes and code, which may be nested. An opening that nothing closes quotes nothing."""
    levels = [""]
    for part in QUOTE_MARK.split(text):
        if not QUOTE_MARK.fullmatch(part):
            levels[-1] += part
        elif not part.startswith("[/"):
            levels.append("")
        elif len(levels) > 1:
            levels.pop()
    return "".join(levels)


def history(session: Session, post: Json) -> Iterator[Json]:
    """The author's rolls and amendments, oldest first."""
    query = {"account": post["account"]} if "account" in post else {"for": post["author"]}
    start: int | None = 0
    while start is not None:
        page = session.view("/rolls", query | {"amendments": "true", "limit": "1000", "from": str(start)})
        yield from map(dict, page["events"])
        start = page.get("next")


def answers(bot: Player, markup: Markup, post: Json) -> Iterator[str]:
    logged = {event.get("key"): event for event in history(bot.session, post) if event["actor"] == bot.number}
    rolls = [event["seq"] for event in logged.values() if event["command"]["type"] == "roll"]
    tags = TAG.findall(unquoted(post["text"]))
    # A seed comes from the post, so whoever runs the bot cannot choose it, and an edit shows as another seed.
    seeds = [digest(post["url"], post["created_at"], post["text"], number) for number in range(1, len(tags) + 1)]
    own = [event for event in logged.values() if event["command"].get("source") == post["url"]]
    drawn = [event["draw"] for event in own if "draw" in event]
    is_edited = post.get("updated_at", post["created_at"]) != post["created_at"]
    is_edited |= any(draw["client_seed"] not in seeds for draw in drawn)

    counts: Counter[str] = Counter()
    for name, value, contents in tags:
        kind = "Roll" if name.lower() == "roll" else "Amendment"
        counts[kind] += 1
        # The key names the tag's place, so neither a retry nor an edit can log it again.
        key = digest(post["url"], counts[kind]) if kind == "Roll" else digest(post["url"], kind, counts[kind])
        refused = f"{kind} {counts[kind]} was refused"
        amendment, targets = AMENDMENT.fullmatch(contents), [seq for seq in rolls if value in ("", str(seq))]
        if is_edited and key not in logged:
            yield f"{refused}: only a post's first version counts.\n"
            continue
        if kind == "Roll":
            body = {"type": "roll", "expr": contents, "label": value, "for": post["author"], "source": post["url"]}
            body |= {"client_seed": seeds[counts[kind] - 1]} | {name: post[name] for name in post.keys() & {"account"}}
        elif amendment and targets:
            seq = logged[key]["command"]["seq"] if key in logged else max(targets)
            body = {"type": "amend", "seq": seq, "add": int(amendment[1]), "note": " ".join(amendment[2].split())}
        else:
            yield f"{refused}: it takes a number, a reason, and a roll of your own.\n"
            continue
        try:
            sent = bot.send(Command(cast(Any, body), key=key), post=markup)
        except RefusedError as error:
            if error.status not in (400, 409, 413, 422):
                raise
            # A problem's `detail` can quote the player, so only its `code` is safe to post.
            yield f"{refused} ({error.code}).\n"
            continue
        for warning in sent.warnings:
            print(f"{kind} {counts[kind]}: {warning['message']}", file=sys.stderr)
        rolls += [sent.verified["seq"]] if kind == "Roll" else []
        yield str(sent.reply["post"])


if __name__ == "__main__":
    if len(sys.argv) != 3 or "ASTRAGAL_TOKEN" not in os.environ:
        sys.exit(__doc__)
    try:
        player = Session.at(sys.argv[1], token=os.environ["ASTRAGAL_TOKEN"]).attach()
        for answer in answers(player, cast(Markup, sys.argv[2]), json.load(sys.stdin.buffer)):
            print(answer)
    except AstragalError as error:
        sys.exit(f"{error}; it is safe to try again" if isinstance(error, UnavailableError) else str(error))
