//! What an honest server does with witnesses that come, go and lag.

use super::*;
use crate::games::arena;
use crate::games::arena::random_play::RandomPlay;
use crate::kernel::{GAMES, Snapshot};

fn code(decided: Result<Decision, Refusal>) -> String {
    decided.unwrap_err().code
}

#[test]
fn friends_witness_each_other_only_when_the_sender_asks() {
    let (mut ana, mut bo) = (Tab::new(ANA, 1), Tab::new(BO, 2));
    let mut server = Server::new(&[&ana, &bo]);
    let plain = server.size();
    assert!(matches!(server.send(CY, roll("1d20")), Ok(Decision::Logged(_))));
    assert_eq!((server.events()[plain].encode()[0], server.verify(plain).witnessed()), (1, None));
    assert!(!json!(receipt_of(server.events(), plain)).to_string().contains("witnessed"));

    let seq = server.draw(BO, with(roll("1d20"), "witness", bo.key()), &mut [&mut ana, &mut bo]);
    assert_eq!((server.events()[seq].encode()[0], server.witnesses_of(seq)), (2, (vec![ANA, BO], vec![])));
    assert_eq!(bo.follow(&server), Ok(None));
    assert_eq!(bo.reports, [Report::Witnessed { pledge: seq as u64 - 1, draws: 1 }]);

    let quiet = json!({"type": "define_macro", "name": "hit", "expr": "1d8", "witness": bo.key()});
    assert!(matches!(server.send(BO, quiet), Ok(Decision::Logged(_))));
    assert!(server.audit().warnings.is_empty());
}

#[test]
fn a_pledge_names_the_required_the_senders_own_and_one_of_each_other_player_up_to_eight() {
    let (required, own) = (Tab::new(BO, 1), Tab::new(CY, 2));
    let mut server = Server::requiring(&required, &[&Tab::new(BO, 3), &Tab::new(CY, 4)]);
    for player in 4..14 {
        server.play.join(&format!("player {player}"), None).unwrap();
        server.present.extend([0, 100].map(|more| Tab::new(player, more + 10 + player as u8).seat()));
    }
    assert_eq!(code(server.send(CY, with(roll("1d6"), "witness", required.key()))), "bad_witness");
    assert_eq!(code(server.send(CY, with(roll("1d6"), "witness", WitnessKey([0; 32])))), "bad_witness");

    server.pledge(&[(CY, with(roll("1d6"), "witness", own.key()))]);
    let open = server.session().pledge().unwrap();
    let mut players: Vec<_> = open.witnesses.iter().map(|named| named.player).collect();
    players.sort();
    assert_eq!(players, [2, 3, 4, 5, 6, 7, 8, 9]);
    assert!(open.named(&required.key()).unwrap().required && !open.named(&own.key()).unwrap().required);
    assert_eq!(warning(&server.audit(), "open_pledge"), [server.size() - 1]);
}

#[test]
fn full_pledges_cross_the_ends_of_chains_and_each_receipt_shows_one_command() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let labelled = |place: usize| with(roll("1d20"), "label", format!("secret {place:03}"));
    let single = server.draw(BO, labelled(0), &mut [&mut cy]);
    for _ in 0..2 {
        (0..128).for_each(|place| {
            assert!(matches!(server.decide(BO, &labelled(place)), Ok(Decision::Pledged(_))))
        });
        assert!(matches!(server.decide(ANA, &roll("1d20")), Ok(Decision::Later)));
        server.store();
        assert_eq!(
            server.session().next_draw(BO).unwrap().nonce,
            server.session().seeds.next_draw(BO).unwrap().nonce + 128
        );
        let events = server.settle(&mut [&mut cy]);
        for place in [0, 126, 127] {
            assert_eq!(server.witnesses_of(events[place]), (vec![CY], vec![]));
            let raw = server.events()[events[place]].encode();
            assert_eq!(raw.windows(7).filter(|bytes| bytes == b"secret ").count(), 1);
            // Seven hashes of the path, and a few longer numbers.
            assert!(raw.len() <= server.events()[single].encode().len() + 7 * 32 + 8);
        }
    }
    assert_eq!(server.audit().players[1].rolls, 257);
}

#[test]
fn only_plain_rolls_with_the_same_witnesses_share_a_pledge() {
    let (mut cy, bo) = (Tab::new(CY, 1), Tab::new(BO, 2));
    let mut server = Server::requiring(&cy, &[]);
    let seal = json!({"type": "roll_sealed", "seal": "ab".repeat(32)});
    server.decide(BO, &with(roll("1d6"), "nonce", 1)).unwrap();
    for later in [
        seal.clone(),
        with(roll("1d6"), "witness", bo.key()),
        with(roll("1d6"), "nonce", 1),
        with(roll("1d6"), "expect_size", server.size()),
        json!({"type": "define_macro", "name": "hit", "expr": "1d8"}),
    ] {
        assert!(matches!(server.decide(BO, &later), Ok(Decision::Later)), "{later}");
    }
    assert!(server.decide(BO, &roll("1d")).is_err());
    assert!(matches!(server.decide(BO, &with(roll("1d6"), "nonce", 2)), Ok(Decision::Pledged(1))));
    server.store();
    assert_eq!(server.settle(&mut [&mut cy]).len(), 2);

    server.decide(BO, &seal).unwrap();
    assert!(matches!(server.decide(ANA, &roll("1d6")), Ok(Decision::Later)));
    server.store();
    server.audit();
}

#[test]
fn a_pledge_takes_its_idempotency_key_and_is_finished_after_a_crash() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let submission = Submission::parse(roll("3d6").to_string().as_bytes(), Some("post 7"), None).unwrap();
    let key = submission.key.clone().unwrap();
    server.submit(BO, &submission).unwrap();
    assert_eq!(
        (server.play.author.pledged(BO, &key), server.play.author.pledged(ANA, &key)),
        (Some(0), None)
    );
    server.store();
    let first = cy.follow(&server).unwrap();

    let mut restarted = server.fork(server.size());
    restarted.play.now += 3_600_000;
    assert_eq!(restarted.play.author.pledged(BO, &key), Some(0));
    assert_eq!(cy.follow(&restarted).unwrap(), first);
    let seq = restarted.settle(&mut [&mut cy])[0];
    server.settle_with(&[server.session().pledge().unwrap().check(&first.unwrap()).unwrap()]);
    assert_eq!(restarted.events(), server.events());
    assert_eq!((&server.events()[seq].key, server.play.author.pledged(BO, &key)), (&Some(key), None));
}

#[test]
fn a_snapshot_at_any_event_goes_on_as_the_log_does() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    server.pledge(&[(BO, roll("1d6")), (ANA, roll("2d6")), (BO, roll("3d6"))]);
    server.settle(&mut [&mut cy]);
    server.pledge(&[(BO, roll("4d6"))]);
    server.require(&[]).unwrap();
    let bytes = |session: &Session| postcard::to_stdvec(&Snapshot::of(session)).unwrap();
    for size in 1..server.size() {
        let (before, after) = server.events().split_at(size);
        let whole = || Snapshot::of(server.fork(size).session());
        let upgrades = [None, Some(GAMES[0])].map(|part| {
            let mut snapshot = whole();
            snapshot.outdate(part);
            let mut upgrade = snapshot.upgrade(Session::replay_first(&before[0]).unwrap());
            before[1..].iter().for_each(|event| upgrade.follow(event).unwrap());
            upgrade.finish()
        });
        for mut session in upgrades.into_iter().chain(whole().session()) {
            after.iter().for_each(|event| session.replay(event).unwrap());
            assert_eq!(bytes(&session), bytes(server.session()), "from {size} events");
        }
    }
}

#[test]
fn without_a_required_witness_nothing_is_drawn_and_all_else_goes_on() {
    let cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    server.present.clear();
    let (size, refusal) = (server.size(), server.send(BO, roll("1d6")).unwrap_err());
    assert_eq!(
        (&*refusal.code, &refusal.facts["keys"], server.size()),
        ("witness_away", &json!([cy.key()]), size)
    );
    server.send(BO, json!({"type": "define_macro", "name": "hit", "expr": "1d8"})).unwrap();
    server.send(BO, json!({"type": "place_machine", "kind": "trash", "x": 9, "y": 9})).unwrap();
    server.send(ANA, json!({"type": "remove_player", "player": BO})).unwrap();
    server.audit();
}

#[test]
fn only_the_host_requires_witnesses_and_at_most_four_real_keys() {
    let keys: Vec<_> = (1..=5).map(|name| Tab::new(BO, name).key()).collect();
    let mut server = Server::new(&[]);
    assert_eq!(code(server.send(BO, json!({"type": "require_witnesses", "keys": []}))), "forbidden");
    assert_eq!(code(server.require(&keys)), "invalid_command");
    assert_eq!(code(server.require(&[WitnessKey([0; 32])])), "invalid_command");
    server.require(&[&keys[..4], &keys[..1]].concat()).unwrap();
    assert_eq!(server.session().required().len(), 4);

    let quiet = |required: &[WitnessKey]| json!({"type": "replace_invite", "required": required});
    assert_eq!(server.send(ANA, quiet(&keys[..3])).unwrap_err().facts["field"], "required");
    server.send(ANA, quiet(&[keys[3], keys[1], keys[2], keys[0]])).unwrap();
}

#[test]
fn an_open_pledge_lets_only_a_new_token_through_and_stops_the_clock() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let pledge = server.pledge(&[(BO, roll("1d6"))]);
    server.play.now += 60_000;
    assert_eq!(server.play.author.settle(&[]).unwrap_err().code, "awaiting_witness");
    assert_eq!(code(server.send(ANA, roll("1d6"))), "awaiting_witness");
    assert_eq!(code(server.send(ANA, json!({"type": "replace_invite"}))), "awaiting_witness");
    assert_eq!(code(server.require(&[cy.key(), Tab::new(BO, 2).key()])), "awaiting_witness");
    assert_eq!(code(server.send(BO, json!({"type": "close_session"}))), "forbidden");
    assert_eq!(server.play.join("di", None).unwrap_err().code, "awaiting_witness");
    assert!(!server.play.author.run_ahead(20, server.play.now) && server.play.author.ticks_ahead() == 0);
    assert_eq!(server.size(), pledge + 1);

    cy.follow(&server).unwrap();
    server.send(BO, json!({"type": "replace_token", "nonce": 2})).unwrap();
    let seq = server.settle(&mut [&mut cy])[0];
    assert_eq!((seq, server.events()[seq].time), (pledge + 2, server.events()[pledge].time));
    assert_eq!((cy.follow(&server), cy.reports.len()), (Ok(None), 1));
    server.audit();
}

#[test]
fn a_drop_a_close_or_a_restore_first_settles_an_open_pledge_as_missed() {
    let releases: [fn(&mut Server); 3] = [
        |server| _ = server.send(ANA, json!({"type": "require_witnesses", "keys": [], "nonce": 2})).unwrap(),
        |server| _ = server.send(ANA, json!({"type": "close_session"})).unwrap(),
        Server::restore,
    ];
    for release in releases {
        let mut cy = Tab::new(CY, 1);
        let mut server = Server::requiring(&cy, &[]);
        let pledge = server.pledge(&[(ANA, roll("1d6")), (BO, roll("1d6"))]);
        cy.follow(&server).unwrap();
        release(&mut server);
        assert_eq!((server.play.author.take_settled().len(), server.session().pledge().is_none()), (2, true));
        assert_eq!(server.witnesses_of(pledge + 1), (vec![], vec![CY]));
        assert_eq!(warning(&server.audit(), "missed_draws"), [pledge + 1, pledge + 2]);
        cy.follow(&server).unwrap();
        assert_eq!(
            cy.reports,
            [Report::Missed { pledge: pledge as u64, count: 1, answered: true, blamed: true }]
        );
    }
}

#[test]
fn a_drop_blames_only_the_witnesses_that_had_not_answered() {
    let (bo, cy) = (Tab::new(BO, 1), Tab::new(CY, 2));
    for (answered, missed) in [(vec![bo.key()], vec![CY]), (vec![bo.key(), cy.key()], vec![BO, CY])] {
        let mut server = Server::new(&[&bo, &cy]);
        server.require(&[bo.key(), cy.key()]).unwrap();
        let pledge = server.pledge(&[(ANA, roll("1d6"))]);
        server.play.author.note_answered(answered);
        server.require(&[bo.key()]).unwrap();
        assert_eq!(server.witnesses_of(pledge + 1), (vec![], missed));
        server.audit();
    }
}

#[test]
fn a_sealed_roll_is_drawn_from_the_shares_too() {
    let (mut cy, secret) = (Tab::new(CY, 1), "0123456789abcdef0123456789abcdef");
    let mut server = Server::requiring(&cy, &[]);
    let seal = crate::games::table::seal(secret, Default::default(), "10d100", "");
    let sealed = server.draw(ANA, json!({"type": "roll_sealed", "seal": seal}), &mut [&mut cy]);
    server.send(ANA, json!({"type": "reveal", "seq": sealed, "seed": secret, "expr": "10d100"})).unwrap();

    let dice =
        |link: crate::fair::Link| crate::dice::parse("10d100").unwrap().roll_seed(&link.roll_seed(1, secret));
    let (event, revealed) = (&server.events()[sealed], server.verify(sealed + 1));
    assert_eq!(revealed.roll().unwrap().faces(), dice(event.witnessed().unwrap().link).unwrap().faces());
    assert_ne!(revealed.roll().unwrap().faces(), dice(event.draw.as_ref().unwrap().link).unwrap().faces());
    assert!(server.verify(sealed).require_witness(&cy.key()).is_ok());
    assert!(matches!(revealed.require_witness(&cy.key()), Err(crate::audit::Error::Unreadable(_))));
    server.audit();
}

#[test]
fn every_draw_of_a_fight_is_witnessed_with_time_outs_and_removals_and_no_other_command_waits() {
    let (mut servers_draws, mut removals) = (0, 0);
    for seed in 0..12 {
        let (mut ana, mut random) = (Tab::new(ANA, 1), RandomPlay::new(seed));
        let mut server = Server::requiring(&ana, &[]);
        let mut opening = random.opening().into_iter();
        for step in 1..40 {
            let arena = &server.session().games.arena;
            let Some((actor, request)) = opening.next().or_else(|| random.next_request(arena)) else { break };
            let decided = match arena.deadline() {
                Some(arena::Deadline { fight, turn, at, .. }) if step % 5 == 0 => {
                    server.play.now = at;
                    let time_out = Command::Arena(arena::Command::TurnTimeout { fight, turn });
                    server.play.author.decide_as_server(time_out, &server.present, at)
                }
                _ if step > 12 && actor != ANA => {
                    server.decide(ANA, &json!({"type": "remove_player", "player": actor}))
                }
                _ => server.decide(actor, &request),
            };
            server.store();
            if let Ok(Decision::Pledged(_)) = decided {
                let seq = server.settle(&mut [&mut ana])[0];
                let event = &server.events()[seq];
                servers_draws += usize::from(event.actor == 0);
                removals += usize::from(event.command.game().is_none());
            }
        }
        let mut session = Session::replay_first(&server.events()[0]).unwrap();
        for event in &server.events()[1..] {
            assert_eq!(session.replay_with_numbers(event).unwrap().is_empty(), event.settlement.is_none());
        }
        let report = passes(&Audit::new().with_witness(ana.key()), export_of(server.events()));
        assert!(warning(&report, "server_draws").is_empty());
    }
    assert!(servers_draws > 0 && removals > 0, "{servers_draws} of the server's, {removals} removals");
}

#[test]
fn a_second_tab_with_the_same_memory_answers_alike_or_asks_for_its_own_news() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    server.draw(BO, roll("1d6"), &mut [&mut cy]);
    let old = server.news(&cy);
    server.pledge(&[(BO, roll("1d6"))]);
    let news = server.news(&cy);
    assert_eq!(cy.hear(&news), cy.hear(&news));
    assert_eq!((cy.reports.len(), cy.memory.cursor()), (1, server.session().standing(&cy.key()).cursor()));

    let step = cy.witnessing.consider(&cy.memory, &old).unwrap();
    assert_eq!((step.fetch, step.answer, step.memory), (Some(cy.memory.cursor()), None, cy.memory));
}

#[test]
fn a_hello_holds_for_one_challenge_seat_and_key() {
    let (cy, server) = (Tab::new(CY, 1), Server::new(&[]));
    let hello: Hello =
        serde_json::from_value(json!(cy.witnessing.hello(Challenge([1; 16]), &cy.memory))).unwrap();
    assert!(hello.is_signed(server.session(), CY) && !hello.is_signed(server.session(), BO));
    assert!(!Hello { challenge: Challenge([2; 16]), ..hello.clone() }.is_signed(server.session(), CY));
    assert!(!Hello { key: Tab::new(CY, 2).key(), ..hello }.is_signed(server.session(), CY));
}
