//! Ana holds the key, and wants a 20. Each way fails: chance decides, the log marks it, or a witness refuses.

use super::*;
use crate::kernel::audit::Kept;
use crate::kernel::witnesses::Intent;
use crate::proof::SigningKey;
use crate::proof::fair::Link;

/// The link that an actor's next draw will spend.
fn foresee(server: &Server, actor: Actor) -> crate::kernel::Draw {
    let salts = StdRng::seed_from_u64(0);
    let mut author = Author::resume(server.session().clone(), Arc::new(signing_key()), salts);
    let mut send = |actor, body: Value| {
        let submission = Submission::parse(body.to_string().as_bytes(), None, None).unwrap();
        author.submit(actor, &submission, server.play.now).unwrap()
    };
    send(ANA, json!({"type": "require_witnesses", "keys": []}));
    send(actor, roll("1d20"));
    author.take_events().into_iter().find_map(|event| event.draw).unwrap()
}

fn seed_for_twenty(link: Link, nonce: u64) -> String {
    (0..)
        .map(|seed: u32| seed.to_string())
        .find(|seed| link.roll_seed(nonce, seed).stream().below(20) == 19)
        .unwrap()
}

/// A pledge that Cy has answered, and whose result Ana dislikes.
fn answered() -> (Server, Tab, usize) {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let pledge = server.pledge(&[(ANA, roll("1d20"))]);
    cy.answer(&server);
    (server, cy, pledge)
}

#[test]
fn a_search_for_seeds_always_wins_without_a_witness_and_no_more_than_chance_with_one() {
    let mut alone = Server::new(&[]);
    for _ in 0..10 {
        let next = foresee(&alone, ANA);
        alone.send(ANA, with(roll("1d20"), "client_seed", seed_for_twenty(next.link, next.nonce))).unwrap();
        assert_eq!(total(alone.events().last().unwrap()), 20);
    }
    alone.audit();

    // Ana's own witness takes part too. She knows its share, and all of Cy's earlier ones.
    let (mut cy, mut ana) = (Tab::new(CY, 1), Tab::new(ANA, 2));
    let mut server = Server::requiring(&cy, &[&ana]);
    let (mut twenties, mut shares) = (0, Vec::new());
    for _ in 0..120 {
        let next = foresee(&server, ANA);
        let guess = seed_for_twenty(next.link.mixed_with(shares.into_iter()), next.nonce);
        let command = with(with(roll("1d20"), "client_seed", guess), "witness", ana.key());
        let seq = server.draw(ANA, command, &mut [&mut cy, &mut ana]);
        let event = &server.events()[seq];
        shares =
            event.settlement.iter().flat_map(|it| &it.witnesses).filter_map(|part| part.share()).collect();
        twenties += usize::from(total(event) == 20);
    }
    // Chance gives 6, and over 14 once in a thousand such runs.
    assert!(twenties <= 14, "{twenties}");
}

#[test]
fn no_order_and_no_command_slipped_in_first_changes_a_players_dice() {
    let cy = Tab::new(CY, 1);
    let (hers, his) = ((ANA, roll("1d20")), (BO, roll("10d100")));
    let plans = [
        vec![vec![his.clone()]],
        vec![vec![hers.clone(), his.clone()]],
        vec![vec![his.clone(), hers.clone()]],
        vec![vec![hers.clone(), hers.clone()], vec![hers], vec![his]],
    ];
    let dice = plans.map(|pledges| {
        let (mut server, mut cy) = (Server::requiring(&cy, &[]), cy.clone());
        for commands in pledges {
            server.play.now += 7;
            server.pledge(&commands);
            server.settle(&mut [&mut cy]);
        }
        server.events().iter().find(|event| event.actor == BO).unwrap().outcomes.clone()
    });
    assert!(dice.iter().all(|outcomes| *outcomes == dice[0]));
}

#[test]
fn a_pledge_that_is_not_in_the_signed_log_gets_no_share() {
    let (server, _, pledge) = answered();
    let mut cy = Tab::new(CY, 1);
    let news = server.news(&cy);
    cy.refuses(&News { checkpoint: tree_of(&server.events()[..pledge]).0, ..news.clone() }, Cause::BadNews);
    cy.refuses(
        &News { checkpoint: news.checkpoint.replace("\n\n", "\nmore\n\n"), ..news.clone() },
        Cause::BadNews,
    );
    cy.refuses(&Log::offer_last(&server.events()[..pledge], news.from), Cause::BadNews);
    Tab::new(BO, 2).refuses(&news, Cause::BadNews);
    assert!(cy.hear(&news).unwrap().is_some());
}

#[test]
fn hiding_an_answered_pledge_is_a_rollback_or_a_fork_that_two_checkpoints_prove() {
    let (server, mut cy, pledge) = answered();
    let mut hidden = server.fork(pledge);
    cy.refuses(&hidden.news(&cy), Cause::Rollback);
    hidden.pledge(&[(ANA, with(roll("1d20"), "client_seed", "a better one"))]);
    cy.refuses(&hidden.news(&cy), Cause::Fork);
    cy.refuses(&News { from: Cursor::default(), ..hidden.news(&cy) }, Cause::Fork);
    hidden.send(ANA, json!({"type": "replace_token"})).unwrap();
    let alarm = cy.refuses(&hidden.news(&cy), Cause::Fork);

    let kept = Audit::new().extending(Kept::read(alarm.kept.unwrap().as_bytes()).unwrap());
    assert!(fails(&kept, export_of(hidden.events()), Some(pledge), "two histories").signed);
    passes(&kept, export_of(server.events()));
}

#[test]
fn a_second_pledge_while_the_first_is_open_gets_no_share() {
    let (server, mut cy, pledge) = answered();
    let mut events = server.events().to_vec();
    events.push(Event { seq: pledge as u64 + 1, ..events[pledge].clone() });
    pledge_in(&mut events[pledge + 1]).commands[0].nonce += 1;
    cy.refuses(&Log::offer_last(&events, cy.memory.cursor()), Cause::Unsettled);
    audit_refuses(&events, pledge + 1, "comes between the pledge");

    // Nor can it be left unmentioned.
    cy.refuses(&News { pledge: None, ..server.news(&cy) }, Cause::Unsettled);
}

#[test]
fn a_draw_is_answered_once_whatever_its_seed_chain_or_pledge() {
    let (mut server, mut cy, pledge) = answered();
    server.settle(&mut [&mut cy]);
    let again = server.pledge(&[(ANA, roll("1d20"))]);
    let first = pledge_in(&mut server.events()[pledge].clone()).commands[0].clone();
    let reseeded = Intent { client_seed: "a better one".into(), ..first.intent().unwrap() }.encode();
    let repeats: [Change<Pledge>; 3] = [
        &|pledge| {
            pledge.commands[0] =
                crate::kernel::witnesses::Pledged { intent: reseeded.clone(), ..first.clone() }
        },
        &|pledge| (pledge.commands[0].nonce, pledge.commands[0].anchor) = (first.nonce, Link([9; 32])),
        &|pledge| pledge.commands.push(pledge.commands[0].clone()),
    ];
    for repeat in repeats {
        let mut events = server.events().to_vec();
        repeat(pledge_in(&mut events[again]));
        cy.refuses(&Log::offer_last(&events, cy.memory.cursor()), Cause::RepeatedDraw);
        audit_refuses(&events, again, "next link");
    }
    assert!(cy.follow(&server).unwrap().is_some());
}

#[test]
fn a_share_that_was_fetched_ahead_fits_no_other_pledge() {
    // The first pledge asks for the second draw's share.
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let pledge = server.pledge(&[(ANA, roll("1d20"))]);
    let mut events = server.events().to_vec();
    pledge_in(&mut events[pledge]).commands[0].nonce = 2;
    let ahead = cy.clone().hear(&Log::offer_last(&events, Cursor::default())).unwrap().unwrap();
    audit_refuses(&events, pledge, "next link");

    server.settle(&mut [&mut cy]);
    let second = server.pledge(&[(ANA, roll("1d20"))]) as u64;
    let open = server.session().pledge().unwrap();
    assert_eq!(cy.follow(&server).unwrap().unwrap().proofs, ahead.proofs);
    assert!(open.check(&Answer { pledge: second, ..ahead }).unwrap_err().reason.contains("signature"));
}

#[test]
fn of_two_forks_with_a_witness_each_the_loser_is_left_open_and_then_shown_a_fork() {
    let (mut bo, mut cy) = (Tab::new(BO, 1), Tab::new(CY, 2));
    let server = Server::new(&[]);
    let [mut kept, mut lost] = [(); 2].map(|()| server.fork(server.size()));
    for (fork, tab) in [(&mut kept, &mut bo), (&mut lost, &mut cy)] {
        fork.present = vec![tab.seat()];
        fork.draw(
            ANA,
            with(roll("1d20"), "witness", Tab::new(ANA, 3).key()),
            &mut [tab, &mut Tab::new(ANA, 3)],
        );
    }
    assert!(cy.memory.cursor().open.is_some());
    cy.refuses(&kept.news(&cy), Cause::Fork);
    assert_eq!(bo.follow(&kept), Ok(None));
}

#[test]
fn dropping_a_disliked_share_is_marked_and_its_witness_is_told() {
    let (mut ana, mut bo, mut cy) = (Tab::new(ANA, 1), Tab::new(BO, 2), Tab::new(CY, 3));
    let mut server = Server::new(&[&ana, &bo, &cy]);
    let pledge = server.pledge(&[(ANA, with(roll("1d20"), "witness", ana.key()))]) as u64;
    let [hers, _, cys] = [&mut ana, &mut bo, &mut cy].map(|tab| tab.answer(&server));
    let seq = server.settle_with(&[hers, cys])[0];

    assert_eq!(server.witnesses_of(seq), (vec![], vec![BO]));
    assert!(server.verify(seq).require_witness(&cy.key()).is_err());
    assert_eq!(warning(&server.audit(), "missed_draws"), [seq]);
    for (mut tab, blamed) in [(bo, true), (cy, false)] {
        tab.follow(&server).unwrap();
        assert_eq!(tab.reports, [Report::Missed { pledge, count: 1, answered: true, blamed }]);
    }
}

#[test]
fn a_witness_that_is_blamed_for_pledges_it_was_never_shown_learns_how_many() {
    let (mut ana, mut bo) = (Tab::new(ANA, 1), Tab::new(BO, 2));
    let mut server = Server::new(&[&ana, &bo]);
    let command = with(roll("1d20"), "witness", ana.key());
    let last = [(); 3].map(|()| server.draw(ANA, command.clone(), &mut [&mut ana]))[2];
    let told = [Report::Missed { pledge: last as u64 - 1, count: 3, answered: false, blamed: true }];

    let mut at_once = bo.clone();
    assert_eq!((at_once.follow(&server), at_once.follow(&server)), (Ok(None), Ok(None)));
    assert_eq!(at_once.reports, told);

    // Left out of the news, they still show in the next pledge, which cannot deny them.
    let pledge = server.pledge(&[(ANA, command)]);
    bo.answer(&server);
    assert_eq!(bo.reports, told);
    let mut events = server.events().to_vec();
    pledge_in(&mut events[pledge])
        .witnesses
        .iter_mut()
        .for_each(|named| (named.earlier, named.previous) = (0, None));
    audit_refuses(&events, pledge, "which pledges named it before");
}

#[test]
fn a_witness_does_not_answer_under_another_players_seat() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::new(&[]);
    server.pledge(&[(ANA, with(roll("1d20"), "witness", cy.key()))]);
    assert_eq!((cy.follow(&server), cy.memory.cursor().open), (Ok(None), None));
    assert!(Tab::new(ANA, 1).follow(&server).unwrap().is_some());
}

#[test]
fn a_restore_that_loses_a_disliked_draw_stops_the_witness_or_is_signed_into_all_its_answers() {
    let (server, mut cy, pledge) = answered();
    let mut restored = server.fork(pledge);
    restored.restore();
    assert!(cy.refuses(&restored.news(&cy), Cause::Fork).reason.contains("restored from a backup"));

    cy.witnessing.allow_restores = true;
    cy.refuses(&News { restore: None, ..restored.news(&cy) }, Cause::Fork);
    let seq = restored.draw(ANA, roll("1d20"), &mut [&mut cy]);
    assert_eq!(
        cy.reports,
        [Report::Restored { seq: pledge as u64, lost: 1, unsettled: Some(pledge as u64) }]
    );
    assert_eq!(warning(&restored.audit(), "witness_saw_loss"), [seq]);
    let mut events = restored.events().to_vec();
    let Stance::Shared { lost, .. } = &mut settlement_in(&mut events[seq]).witnesses[0].stance else {
        panic!()
    };
    *lost = 0;
    audit_refuses(&events, seq, "did not sign");

    // One restore excuses one loss.
    let mut again = restored.fork(seq - 1);
    again.pledge(&[(ANA, roll("2d20"))]);
    cy.refuses(&again.news(&cy), Cause::Fork);

    // Ana knows Cy's share on the lost chain, so that chain is never answered for again.
    let next = restored.pledge(&[(ANA, roll("1d20"))]);
    let mut events = restored.events().to_vec();
    pledge_in(&mut events[next]).commands[0].anchor = server.session().pledge().unwrap().commands[0].anchor;
    cy.refuses(&Log::offer_last(&events, cy.memory.cursor()), Cause::RepeatedDraw);
    assert!(cy.follow(&restored).unwrap().is_some());
}

#[test]
fn a_second_server_with_the_same_origin_is_given_other_shares() {
    let (server, cy, _) = answered();
    let twin = SessionKey {
        key: SigningKey::new(key().name(), [9; 32]).unwrap().verifier().clone(),
        ..session_key()
    };
    assert_eq!(twin.origin(), session_key().origin());
    assert_ne!(twin.memory_name(), session_key().memory_name());

    let open = server.session().pledge().unwrap();
    let elsewhere =
        OpenPledge { site: twin.site(), ..OpenPledge::clone(open) }.answer(&cy.witnessing.secret, 0);
    let here = open.answer(&cy.witnessing.secret, 0);
    assert!(open.check(&here).is_ok());
    assert!(open.check(&Answer { proofs: elsewhere.proofs, ..here }).is_err());
}

#[test]
fn a_witness_whose_memory_was_put_back_finds_out() {
    let (mut server, mut cy, _) = answered();
    server.settle(&mut [&mut cy]);
    let mut forgetful = Tab::new(CY, 1);
    assert!(forgetful.refuses(&server.news(&forgetful), Cause::BadNews).reason.contains("does not remember"));
    assert_eq!(cy.follow(&server), Ok(None));
}
