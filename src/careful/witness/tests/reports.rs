//! What an audit says of witnesses, and what it demands.

use super::*;
use crate::kernel::audit::story;

#[test]
fn each_players_draws_are_counted_and_told_without_their_own_witness() {
    let (mut ana, mut bo) = (Tab::new(ANA, 1), Tab::new(BO, 2));
    let mut server = Server::new(&[]);
    let command = with(roll("1d20"), "witness", bo.key());
    let alone = server.draw(BO, command.clone(), &mut [&mut bo]);
    server.present.push(ana.seat());
    let witnessed = server.draw(BO, command.clone(), &mut [&mut ana, &mut bo]);
    let missed = server.draw(BO, command, &mut [&mut bo]);
    server.send(BO, roll("1d20")).unwrap();

    let report = json!(server.audit());
    assert_eq!(report["players"][1]["draws"], json!({"witnessed": 1, "missed": 1, "unwitnessed": 2}));
    let hers = report["witnesses"].as_array().unwrap().iter().find(|it| it["player"] == ANA);
    assert_eq!(hers, Some(&json!({"player": ANA, "key": ana.key(), "shares": 1, "missed": 1})));

    let told = |seq: usize| story::witnesses(&server.events()[seq], &server.session().roster.names());
    let her = format!("ana (key {})", &ana.key().to_string()[..8]);
    assert_eq!((told(alone - 1), told(alone)), (None, Some("witnessed by nobody".into())));
    assert_eq!((told(missed + 1), told(witnessed)), (told(alone), Some(format!("witnessed by {her}"))));
    assert!(told(missed).unwrap().starts_with(&format!("MISSED by {her}")));
}

#[test]
fn a_demanded_witness_counts_from_the_event_that_first_requires_it_and_for_ever() {
    let mut cy = Tab::new(CY, 1);
    let (mut server, demand) = (Server::new(&[&cy]), Audit::new().with_witness(cy.key()));
    passes(&demand, export_of(server.events()));
    let early = server.size();
    server.send(BO, roll("1d20")).unwrap();
    fails(&demand, export_of(server.events()), Some(early), "never requires");

    server.require(&[cy.key()]).unwrap();
    fails(&demand, export_of(server.events()), Some(early), "no draw is");
    let seq = server.draw(BO, roll("1d20"), &mut [&mut cy]);
    assert_eq!(warning(&passes(&demand, export_of(server.events())), "before_witness"), [early]);
    assert!(server.verify(seq).require_witness(&cy.key()).is_ok());
    assert!(server.verify(seq).require_witness(&Tab::new(CY, 2).key()).is_err());

    server.require(&[]).unwrap();
    server.send(ANA, roll("1d20")).unwrap();
    fails(&demand, export_of(server.events()), Some(seq + 2), "lacks the share");
}

#[test]
fn every_change_of_the_required_is_listed_and_a_hasty_one_or_a_gap_is_warned_of() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server { play: Play::new(opening(), 1), present: vec![cy.seat()] };
    let early = server.size();
    server.require(&[cy.key()]).unwrap();
    for name in ["bo", "cy"] {
        server.play.join(name, None).unwrap();
    }
    server.draw(BO, roll("1d20"), &mut [&mut cy]);
    assert!(server.audit().warnings.is_empty());

    let dropped = server.size();
    server.require(&[]).unwrap();
    server.play.now += 61_000;
    server.send(ANA, roll("1d20")).unwrap();
    server.require(&[cy.key()]).unwrap();
    server.play.now += 59_000;
    server.draw(BO, roll("1d20"), &mut [&mut cy]);

    let report = server.audit();
    assert_eq!(warning(&report, "witness_dropped"), [dropped + 1]);
    assert_eq!(warning(&report, "required_changed"), [dropped + 2]);
    let changes: Vec<_> =
        report.required.iter().map(|change| (change.seq as usize, change.keys.len())).collect();
    assert_eq!(changes, [(early, 1), (dropped, 0), (dropped + 2, 1)]);
}
