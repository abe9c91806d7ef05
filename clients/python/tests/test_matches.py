import pytest
from conftest import RunningServer

from astragal import CouldNotCheckError, PlayerKey, RefusedError, Server, Session, audit, verify


def test_a_signing_player_plays_a_hidden_match_whose_log_this_package_cannot_check(server: RunningServer) -> None:
    site = Server(server.url)
    opened = site.open(player_key=PlayerKey.random())
    host, bo = opened.host, Session.at(opened.host.session.url).join("bo", opened.invite)
    host.send({"type": "open_match", "game": "liars-dice"})
    for player in (host, bo):
        player.send({"type": "join_match"})
    host.send({"type": "begin_match"})

    bidder, other = (host, bo) if host.session.view("/match")["waiting_for"] == [0] else (bo, host)
    with pytest.raises(RefusedError, match="not your turn"):
        other.send({"type": "play", "move": "call"})
    sent = bidder.send({"type": "play", "move": "bid", "args": {"count": 1, "face": 3}})
    other.send({"type": "play", "move": "call"})
    assert sent.reply["move_key"] not in sent.receipt
    assert "sealed" in verify(sent.receipt, site.key())["event"]["command"]

    host.send({"type": "cancel_match"})
    assert bo.session.view("/match/replay", {"step": 1})["args"] == {"count": 1, "face": 3}
    with pytest.raises(CouldNotCheckError, match="runs no game"):
        audit(bo.session.export(), site.key())
