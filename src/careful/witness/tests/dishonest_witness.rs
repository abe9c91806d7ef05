//! Bo's witness would like to choose a result, or to stop the game.

use super::*;

#[test]
fn a_witness_has_one_share_for_a_draw_and_the_server_takes_no_other() {
    let (mut ana, bo) = (Tab::new(ANA, 1), Tab::new(BO, 2));
    let mut server = Server::new(&[&ana, &bo]);
    let command = (ANA, with(roll("10d100"), "witness", ana.key()));
    server.pledge(&[command.clone(), command]);
    let (open, secret) = (Arc::clone(server.session().pledge().unwrap()), &bo.witnessing.secret);
    let strangers = open.answer(&Tab::new(BO, 3).witnessing.secret, 0);
    let tricks: [(&str, Change<Answer>); 9] = [
        ("proofs fails", &|answer| answer.proofs.swap(0, 1)),
        ("proofs fails", &|answer| flip(&mut answer.proofs[1])),
        ("proofs fails", &|answer| answer.proofs[0] = secret.prove(b"an input that suits it better")),
        ("proofs fails", &|answer| answer.proofs.clone_from(&strangers.proofs)),
        ("one proof for each", &|answer| _ = answer.proofs.pop()),
        ("signature", &|answer| answer.lost += 1),
        ("signature", &|answer| answer.key = ana.key()),
        ("does not name this key", &|answer| answer.clone_from(&strangers)),
        ("is another", &|answer| answer.pledge -= 1),
    ];
    for (reason, trick) in tricks {
        let mut answer = open.answer(secret, 0);
        trick(&mut answer);
        assert!(open.check(&answer).unwrap_err().reason.contains(reason), "{reason}");
    }

    // All that it may choose freely is no part of the result.
    let hers = ana.answer(&server);
    let dice = [0, 7].map(|lost| {
        let mut fork = server.fork(server.size());
        let seq = fork.settle_with(&[hers.clone(), open.check(&open.answer(secret, lost)).unwrap()])[0];
        fork.events()[seq].outcomes.clone()
    });
    assert_eq!(dice[0], dice[1]);
}

#[test]
fn a_witness_is_shown_no_link_and_no_other_share_before_it_answers() {
    let (mut ana, mut bo) = (Tab::new(ANA, 1), Tab::new(BO, 2));
    let mut server = Server::new(&[&ana, &bo]);
    server.pledge(&[(ANA, with(roll("1d20"), "witness", ana.key()))]);
    let (hers, shown) = (ana.answer(&server), server.news(&bo).pledge.unwrap().raw.0);
    let his = bo.answer(&server);
    let seq = server.settle_with(&[hers, his])[0];
    let event = &server.events()[seq];
    let shares = event.settlement.iter().flat_map(|it| &it.witnesses).map(|part| part.share().unwrap().0);
    for secret in shares.chain([event.draw.as_ref().unwrap().link.0]) {
        assert!(!shown.windows(32).any(|bytes| bytes == secret));
    }
}

#[test]
fn a_silent_optional_witness_stops_nothing_and_leaves_the_required_share_in() {
    let (mut ana, bo, mut cy) = (Tab::new(ANA, 1), Tab::new(BO, 2), Tab::new(CY, 3));
    let mut server = Server::requiring(&cy, &[&ana, &bo]);
    let seq = server.draw(ANA, with(roll("1d20"), "witness", ana.key()), &mut [&mut ana, &mut cy]);
    assert_eq!(server.witnesses_of(seq), (vec![CY], vec![BO]));
    let next = server.draw(ANA, roll("1d20"), &mut [&mut cy]);
    assert_eq!(server.witnesses_of(next), (vec![CY], vec![]));
    assert_eq!(warning(&server.audit(), "missed_draws"), [seq]);
}

#[test]
fn an_answer_to_a_pledge_that_the_log_has_lost_settles_nothing() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let pledge = server.pledge(&[(ANA, roll("1d20"))]);
    let (answer, mut other) = (cy.answer(&server), server.fork(pledge));
    other.pledge(&[(ANA, roll("1d20")), (BO, roll("1d20"))]);
    assert_eq!(other.play.author.settle(std::slice::from_ref(&answer)).unwrap_err().code, "awaiting_witness");
    server.settle_with(&[answer]);
}
