//! Logs that the server has changed after it saw the shares, and then signed.

use super::*;
use crate::careful::PlayerKey;
use crate::kernel::audit::Receipt;
use crate::kernel::witnesses::{Intent, Part};
use crate::kernel::{Outcome, signed_message};
use crate::proof::fair::Commitment;

/// Two rolls in one pledge, with Cy required, and Ana and Bo present. Gives the pledge's number.
fn two_rolls() -> (Server, usize) {
    let (mut ana, mut bo, mut cy) = (Tab::new(ANA, 1), Tab::new(BO, 2), Tab::new(CY, 3));
    let mut server = Server::requiring(&cy, &[&ana, &bo]);
    let commands = [&ana, &bo].map(|tab| (tab.seat().player, with(roll("10d100"), "witness", tab.key())));
    let pledge = server.pledge(&commands);
    server.settle(&mut [&mut ana, &mut bo, &mut cy]);
    server.audit();
    assert_eq!(server.witnesses_of(pledge + 1), (vec![ANA, BO, CY], vec![]));
    (server, pledge)
}

fn part_of(event: &mut Event, player: Actor) -> &mut Part {
    settlement_in(event).witnesses.iter_mut().find(|part| part.named.player == player).unwrap()
}

fn set_stances(event: &mut Event, stances: &[(Actor, Stance)]) {
    stances.iter().for_each(|(player, stance)| part_of(event, *player).stance = stance.clone());
}

#[test]
fn any_change_to_a_witnessed_event_fails_both_its_receipt_and_the_audit() {
    use Stance::{Missed, SetAside, Shared};
    let (server, pledge) = two_rolls();
    let (seq, second) = (pledge + 1, server.events()[pledge + 2].clone());
    let (pledged, unsigned) = ("not the one that was pledged", "did not sign");
    let (unmarked, picked) = ("is not marked `missed`", "picks among");
    // What a receipt says, what an audit says, and the change.
    let table: [(&str, &str, Change<Event>); 15] = [
        (pledged, pledged, &|event| event.draw.as_mut().unwrap().client_seed.push('!')),
        (pledged, pledged, &|event| {
            let Command::Dice(crate::games::table::Command::Roll { label, .. }) = &mut event.command else {
                panic!()
            };
            *label = Some("only practice".into());
        }),
        (pledged, "next command", &|event| settlement_in(event).index = 1),
        (unsigned, "time stands still", &|event| event.time += 1),
        (unsigned, "not the open one", &|event| settlement_in(event).pledge.leaf.0[0] ^= 1),
        (unsigned, "not those of its pledge", &|event| {
            settlement_in(event).witnesses.retain(|it| it.named.player != BO)
        }),
        (unsigned, "not those of its pledge", &|event| part_of(event, BO).named.player = 9),
        (unsigned, "not those of its pledge", &|event| part_of(event, CY).named.required = false),
        ("order of their keys", "not those of its pledge", &|event| {
            settlement_in(event).witnesses.swap(0, 1)
        }),
        (unmarked, unmarked, &|event| set_stances(event, &[(ANA, SetAside), (BO, SetAside)])),
        (picked, picked, &|event| set_stances(event, &[(BO, Missed)])),
        (picked, picked, &|event| set_stances(event, &[(CY, Missed)])),
        (unsigned, unsigned, &|event| {
            let Shared { signature, .. } = &mut part_of(event, BO).stance else { panic!() };
            flip(signature);
        }),
        ("its share is not", "its share is not", &|event| {
            let Shared { share, .. } = &mut part_of(event, BO).stance else { panic!() };
            share.0[0] ^= 1;
        }),
        ("its share is not", "its share is not", &|event| {
            part_of(event, BO).stance = part_of(&mut second.clone(), BO).stance.clone();
        }),
    ];
    for (of_receipt, of_audit, change) in table {
        let mut events = server.events().to_vec();
        change(&mut events[seq]);
        roll_again(&mut events[seq]);
        receipt_fails(&events, seq, of_receipt);
        audit_refuses(&events, seq, of_audit);
    }
}

#[test]
fn dice_that_leave_the_shares_out_fail() {
    let (server, pledge) = two_rolls();
    let (mut events, seq) = (server.events().to_vec(), pledge + 1);
    let mut bare = Event { settlement: None, ..events[seq].clone() };
    roll_again(&mut bare);
    events[seq].outcomes = bare.outcomes.clone();
    receipt_fails(&events, seq, "its dice are not");
    audit_refuses(&events, seq, "its outcomes are not");

    events[seq] = bare;
    assert!(
        receipt_of(&events, seq).verify(&key()).unwrap().require_witness(&Tab::new(CY, 3).key()).is_err()
    );
    audit_refuses(&events, seq, "comes between the pledge");
    events.remove(pledge);
    renumber(&mut events);
    audit_refuses(&events, pledge, "without the witnesses that the session requires");
}

#[test]
fn a_pledges_commands_all_follow_it_in_order_with_the_same_answers() {
    let (server, pledge) = two_rolls();
    let changed = |change: &dyn Fn(&mut Vec<Event>)| {
        let mut events = server.events().to_vec();
        change(&mut events);
        renumber(&mut events);
        events
    };
    let bare =
        |command| Event { command: Command::Session(command), actor: ANA, ..server.events()[pledge].clone() };
    let between = "comes between the pledge";
    audit_refuses(&changed(&|events| events.swap(pledge + 1, pledge + 2)), pledge + 1, "next command");
    audit_refuses(&changed(&|events| _ = events.remove(pledge)), pledge, "not the open one");
    audit_refuses(
        &changed(&|events| events.push(events[pledge + 2].clone())),
        pledge + 3,
        "not the open one",
    );
    let removal = bare(SessionCommand::RemovePlayer { player: BO });
    audit_refuses(&changed(&|events| events.insert(pledge + 1, removal.clone())), pledge + 1, between);
    let rescue = bare(SessionCommand::ReplaceToken { player: BO });
    audit_refuses(&changed(&|events| events.insert(pledge + 2, rescue.clone())), pledge + 2, between);
    passes(&Audit::new(), export_of(&changed(&|events| events.insert(pledge + 1, rescue.clone()))));
    fails(&Audit::new(), export_of(&server.events()[..pledge + 2]), Some(pledge + 2), "the rest of a pledge");

    let mark = |event: &mut Event| {
        set_stances(event, &[(ANA, Stance::SetAside), (BO, Stance::Missed)]);
        roll_again(event);
    };
    audit_refuses(&changed(&|events| mark(&mut events[pledge + 2])), pledge + 2, "other answers");
    passes(&Audit::new(), export_of(&changed(&|events| events[pledge + 1..].iter_mut().for_each(mark))));
}

#[test]
fn a_draw_goes_without_a_required_witness_only_before_a_drop() {
    let cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let pledge = server.pledge(&[(ANA, roll("1d20"))]);
    server.require(&[]).unwrap();
    server.audit();
    fails(
        &Audit::new().with_witness(cy.key()),
        export_of(server.events()),
        Some(pledge + 1),
        "marked `missed`",
    );

    let mut events = server.events().to_vec();
    events[pledge + 2].command = Command::Session(SessionCommand::RequireWitnesses { keys: vec![cy.key()] });
    audit_refuses(&events, pledge + 2, "no drop, close or restore follows");
    fails(&Audit::new(), export_of(&events[..pledge + 2]), Some(pledge + 2), "ends without the drop");
}

#[test]
fn a_pledge_that_breaks_a_rule_fails_the_audit() {
    let (server, pledge) = two_rolls();
    fn seat(pledge: &mut Pledge, player: Actor) -> &mut Named {
        pledge.witnesses.iter_mut().find(|named| named.player == player).unwrap()
    }
    let replace = |pledge: &mut Pledge, command: Command| {
        pledge.commands[0].intent = Intent { command, ..pledge.commands[0].intent().unwrap() }.encode();
    };
    let seal = crate::games::table::Command::RollSealed { seal: Digest([1; 32]) };
    let table: [(&str, Change<Pledge>); 14] = [
        ("every required witness", &|it| it.witnesses.retain(|named| !named.required)),
        ("whether a witness is required", &|it| seat(it, ANA).required = true),
        ("order of their keys", &|it| it.witnesses.reverse()),
        ("order of their keys", &|it| it.witnesses.insert(0, it.witnesses[0])),
        ("one optional witness at most", &|it| seat(it, ANA).player = BO),
        ("only a sender who is a witness", &|it| it.witnesses.retain(|named| named.player != BO)),
        ("has no seat", &|it| seat(it, CY).player = 9),
        ("is an Ed25519 key", &|it| {
            seat(it, ANA).key = WitnessKey([0; 32]);
            it.witnesses.sort_by_key(|named| named.key);
        }),
        ("1 to 128 commands", &|it| it.commands.clear()),
        ("next link", &|it| it.commands[0].first += 1),
        ("cannot be read", &|it| it.commands[0].intent.0.push(0)),
        ("cannot draw", &|it| replace(it, Command::Session(SessionCommand::CloseSession {}))),
        ("could change the others", &|it| replace(it, Command::Dice(seal.clone()))),
        ("the rules refuse it", &|it| {
            replace(it, Command::Arena(crate::games::arena::Command::BeginFight {}))
        }),
    ];
    for (reason, change) in table {
        let mut events = server.events()[..=pledge].to_vec();
        change(pledge_in(&mut events[pledge]));
        audit_refuses(&events, pledge, reason);
    }
    let mut events = server.events()[..=pledge].to_vec();
    events[pledge].outcomes.push(Outcome::Session(crate::kernel::SessionOutcome::PlayerJoined { player: 9 }));
    audit_refuses(&events, pledge, "its outcomes are not");
}

#[test]
fn a_signed_request_gets_the_witnesses_that_it_names() {
    let (own, other, player) = (Tab::new(4, 1), Tab::new(4, 2), PlayerKey::random());
    let mut server = Server::new(&[]);
    server.play.join("di", Some(player.public_key().parse().unwrap())).unwrap();
    let size = server.size();
    let logged = |asked: Value, given: Option<WitnessKey>| {
        let body = asked.to_string();
        let signature = player.sign(&signed_message(&opening().origin, 4, "one", body.as_bytes())).to_vec();
        let mut submission = Submission::parse(body.as_bytes(), Some("one"), Some(signature)).unwrap();
        (submission.conditions.witness, submission.conditions.required) = (given, None);
        let mut fork = server.fork(size);
        fork.submit(4, &submission).unwrap();
        fork.store();
        fork
    };
    let asking = with(roll("1d20"), "witness", own.key());
    let mut honest = logged(asking.clone(), Some(own.key()));
    honest.settle(&mut [&mut own.clone()]);
    honest.audit();
    audit_refuses(
        logged(asking.clone(), Some(other.key())).events(),
        size,
        "not those that the player signed for",
    );
    audit_refuses(logged(asking, None).events(), size, "without the witness that the player signed for");
    audit_refuses(
        logged(roll("1d20"), Some(other.key())).events(),
        size,
        "not those that the player signed for",
    );
    audit_refuses(
        logged(with(roll("1d20"), "required", [own.key()]), None).events(),
        size,
        "`required` is no longer",
    );
}

#[test]
fn the_same_chain_from_another_nonce_fails_a_lone_receipt() {
    let mut cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let [first, second] = [(); 2].map(|()| server.draw(ANA, roll("1d20"), &mut [&mut cy]));
    let mut events = server.events().to_vec();
    events[second].draw.as_mut().unwrap().link = events[first].draw.as_ref().unwrap().link;
    roll_again(&mut events[second]);
    let anchor = settlement_in(&mut events[second]).anchor;
    let shifted = Commitment { origin: opening().origin, actor: ANA, first: 2, anchor }.sign(&signing_key());
    let mut receipt = receipt_of(&events, second);
    receipt.commitment = Some(shifted);
    assert!(receipt.verify(&key()).unwrap_err().reason.contains("not from the chain that was pledged"));
}

#[test]
fn what_a_receipt_says_of_its_witnesses_must_be_what_its_bytes_say() {
    let (mut server, pledge) = two_rolls();
    server.require(&[]).unwrap();
    server.send(ANA, roll("1d20")).unwrap();
    let [witnessed, plain] =
        [pledge + 1, server.size() - 1].map(|seq| json!(receipt_of(server.events(), seq)));
    assert_eq!(witnessed["witnessed"], witnessed["event"]["witnessed"]);
    let verify = |receipt: &Value| Receipt::read(receipt.to_string().as_bytes()).unwrap().verify(&key());
    for place in ["", "/event"] {
        let changed = |receipt: &Value, value: &Value| {
            let mut receipt = receipt.clone();
            receipt.pointer_mut(place).unwrap()["witnessed"] = value.clone();
            verify(&receipt)
                .map(drop)
                .map_err(|fault| assert!(fault.reason.contains("`witnessed"), "{fault}"))
        };
        assert_eq!(changed(&witnessed, &witnessed["witnessed"]), Ok(()));
        assert_eq!(changed(&witnessed, &with(witnessed["witnessed"].clone(), "by", [(); 0])), Err(()));
        assert_eq!(changed(&witnessed, &Value::Null), Err(()));
        assert_eq!(changed(&plain, &witnessed["witnessed"]), Err(()));
    }
}

#[test]
fn no_damage_to_a_pledge_or_a_settlement_passes_or_panics() {
    let (server, pledge) = two_rolls();
    let cy = Tab::new(CY, 3);
    for seq in [pledge, pledge + 1] {
        let (raw, before) = (server.events()[seq].encode(), server.fork(seq));
        for position in (0..raw.len()).step_by(3) {
            let mut damaged = raw.clone();
            damaged[position] ^= 0x41;
            let Ok(event) = Event::decode(&damaged) else { continue };
            let mut session = before.session().clone();
            let replays = session.replay(&event).is_ok();
            if let Some(settlement) = &event.settlement {
                let holds = settlement.verify(&session.site(), &event).is_ok();
                assert!(!(replays && holds), "byte {position}");
            } else {
                assert!(!replays || session.replay(&server.events()[seq + 1]).is_err(), "byte {position}");
                let events = [before.events(), &[event]].concat();
                cy.witnessing.consider(&cy.memory, &Log::offer_last(&events, Cursor::default())).ok();
            }
        }
    }
}
