//! Bo's careful client, against a server that has seen his seed.

use super::*;
use crate::api::Me;
use crate::careful::{self, Error, Seat, Sending};
use crate::kernel::audit::Receipt;
use crate::proof::fair::Commitment;

fn me(server: &Server) -> Me {
    let next = server.session().next_draw(BO).unwrap();
    let me = json!({
        "player": BO, "name": "bo", "nonce": next.nonce, "anchor": next.chain.anchor,
        "commitments": server.play.author.commitments(BO), "required": server.session().required(),
    });
    serde_json::from_value(me).unwrap()
}

struct Client {
    seat: Seat,
    command: careful::Command,
    sending: Sending,
}

impl Client {
    fn new(server: &Server, command: careful::Command) -> Self {
        let (mut seat, me) = (Seat::new(session_key(), BO, None), me(server));
        seat.catch_up(me.nonce, &me.commitments).unwrap();
        seat.set_required(me.required);
        Self { sending: Sending::new(&seat, command.clone()).unwrap(), seat, command }
    }

    fn request(&mut self) -> Submission {
        let body = self.sending.request(&self.seat).unwrap().body;
        Submission::parse(body.as_bytes(), Some(self.command.key()), None).unwrap()
    }

    fn catch_up(&mut self, server: &Server) -> Result<(), Error> {
        self.sending.catch_up(&mut self.seat, &me(server))
    }

    /// Gives the codes of its warnings, or why it does not believe the log's last event.
    fn accept(&mut self, server: &Server) -> Result<Vec<String>, String> {
        self.accept_receipt(&receipt_of(server.events(), server.size() - 1))
    }

    fn accept_receipt(&mut self, receipt: &Receipt) -> Result<Vec<String>, String> {
        match self.sending.accept(&mut self.seat, receipt) {
            Ok(accepted) => Ok(accepted.warnings.into_iter().map(|notice| notice.code).collect()),
            Err(Error::Dishonest(fault)) => Err(fault.reason),
            Err(other) => panic!("{other}"),
        }
    }
}

fn d20() -> careful::Command {
    careful::Command::new(json!({"type": "roll", "expr": "1d20"}))
}

/// Logs a request, with the answers of these witnesses if it is pledged.
fn serve(server: &mut Server, submission: &Submission, tabs: &[&Tab]) {
    let decision = server.submit(BO, submission).unwrap();
    server.store();
    if let (Decision::Pledged(_), Some(open)) = (decision, server.session().pledge().cloned()) {
        let answers = tabs.iter().filter_map(|tab| open.check(&open.answer(&tab.witnessing.secret, 0)).ok());
        server.settle_with(&answers.collect::<Vec<_>>());
    }
}

#[test]
fn a_sender_believes_only_the_witnesses_that_it_asked_for() {
    let (own, invented, cy) = (Tab::new(BO, 1), Tab::new(BO, 2), Tab::new(CY, 3));
    let (lacks, unasked, others) =
        ("lacks the sender's own", "nobody asked for", "required witnesses are not");
    // Its own witness and the required one, as it asks and as the server has them.
    for (asked, knew, given, required, verdict) in [
        (None, None, None, None, ""),
        (Some(&own), None, Some(&own), None, ""),
        (None, Some(&cy), None, Some(&cy), ""),
        (Some(&own), Some(&cy), Some(&own), Some(&cy), ""),
        (Some(&own), None, None, None, lacks),
        (Some(&own), None, Some(&invented), None, lacks),
        (Some(&own), Some(&cy), None, Some(&cy), lacks),
        (None, None, Some(&invented), None, unasked),
        (None, Some(&cy), Some(&invented), Some(&cy), unasked),
        (None, None, None, Some(&invented), others),
        (None, Some(&cy), None, Some(&invented), others),
        (None, Some(&cy), None, None, others),
    ] {
        let mut server = Server::new(&[&cy, &invented]);
        server.require(&Vec::from_iter(knew.map(Tab::key))).unwrap();
        let mut client = Client::new(&server, asked.map_or_else(d20, |tab| d20().with_witness(tab.key())));
        let mut submission = client.request();
        server.require(&Vec::from_iter(required.map(Tab::key))).unwrap();
        (submission.conditions.witness, submission.conditions.required) = (given.map(Tab::key), None);
        serve(&mut server, &submission, &[&own, &invented, &cy]);
        match client.accept(&server) {
            Ok(warnings) => {
                assert!(verdict.is_empty() && warnings.is_empty(), "wanted `{verdict}`: {warnings:?}")
            }
            Err(reason) => {
                assert!(!verdict.is_empty() && reason.contains(verdict), "wanted `{verdict}`: {reason}")
            }
        }
    }
}

#[test]
fn a_sender_is_warned_of_a_missed_draw() {
    let (own, cy) = (Tab::new(BO, 1), Tab::new(CY, 2));
    let mut server = Server::new(&[&own, &cy]);
    let mut client = Client::new(&server, d20().with_witness(own.key()));
    serve(&mut server, &client.request(), &[&own]);
    assert_eq!(client.accept(&server).unwrap(), ["witness-missed"]);
}

#[test]
fn a_retry_keeps_its_seed_and_no_seed_goes_with_two_choices_of_witness() {
    let (server, command) = (Server::new(&[]), d20());
    let seed =
        |command: &careful::Command| Client::new(&server, command.clone()).request().conditions.client_seed;
    let [first, second] = [1, 2].map(|name| command.clone().with_witness(Tab::new(BO, name).key()));
    assert_eq!((seed(&command), seed(&first)), (seed(&command), seed(&first)));
    assert!(seed(&command) != seed(&first) && seed(&first) != seed(&second));
}

#[test]
fn a_change_of_the_required_witnesses_is_followed_once_with_a_new_seed_and_a_warning() {
    let (cy, invented) = (Tab::new(CY, 1), Tab::new(ANA, 2));
    for command in [d20(), d20().with_client_seed("from the post")] {
        let mut server = Server::requiring(&cy, &[&invented]);
        let mut client = Client::new(&server, command);
        let seen = client.request();
        server.require(&[invented.key()]).unwrap();
        client.sending.require_stale_pin(server.submit(BO, &seen).unwrap_err().into()).unwrap();
        client.catch_up(&server).unwrap();
        let fresh = client.request();
        assert_ne!(fresh.conditions.client_seed, seen.conditions.client_seed);

        // The caller sends it again, as after a 503.
        client.sending = Sending::new(&client.seat, client.command.clone()).unwrap();
        assert_eq!(client.request().conditions.client_seed, fresh.conditions.client_seed);
        let mut changed_again = server.fork(server.size());
        serve(&mut server, &fresh, &[&invented]);
        assert_eq!(client.accept(&server).unwrap(), ["required-changed"]);

        changed_again.require(&[]).unwrap();
        client.seat.nonce = 1;
        assert!(
            matches!(client.catch_up(&changed_again), Err(Error::Refused(it)) if it.code == "required_changed")
        );
    }
}

#[test]
fn a_given_seed_stays_replaced_when_a_command_is_sent_again_after_a_restore() {
    let mut server = Server::new(&[]);
    let mut client = Client::new(&server, d20().with_client_seed("from the post"));
    let seen = client.request().conditions.client_seed;
    server.restore();
    client.catch_up(&server).unwrap();
    let fresh = client.request().conditions.client_seed;
    client.sending = Sending::new(&client.seat, client.command.clone()).unwrap();
    assert!(fresh != seen && client.request().conditions.client_seed == fresh);
}

#[test]
fn a_seed_that_was_chosen_under_other_witnesses_is_not_used() {
    let cy = Tab::new(CY, 1);
    let server = Server::requiring(&cy, &[]);
    for (knew, is_kept) in [(vec![cy.key()], true), (vec![], false)] {
        let command = d20().with_client_seed("from the post").with_required(knew);
        let seed = Client::new(&server, command).request().conditions.client_seed;
        assert_eq!(seed.as_deref() == Some("from the post"), is_kept);
    }
}

#[test]
fn the_promised_chain_from_another_nonce_is_not_believed_and_gets_another_seed() {
    let mut server = Server::new(&[]);
    server.send(BO, roll("1d6")).unwrap();
    let mut client = Client::new(&server, d20());
    let seen = client.request();
    serve(&mut server, &seen, &[]);

    let (mut events, seq) = (server.events().to_vec(), server.size() - 1);
    let link = events[seq - 1].draw.as_ref().unwrap().link;
    events[seq].draw.as_mut().unwrap().link = link;
    roll_again(&mut events[seq]);
    let shifted = Commitment { origin: opening().origin, actor: BO, first: 2, anchor: link.previous() };
    let shifted = shifted.sign(&signing_key());
    let mut receipt = receipt_of(&events, seq);
    receipt.commitment = Some(shifted.clone());
    assert!(client.accept_receipt(&receipt).unwrap_err().contains("not promised"));

    client
        .sending
        .catch_up(&mut client.seat, &Me { nonce: 2, commitments: vec![shifted], ..me(&server) })
        .unwrap();
    assert_ne!(client.request().conditions.client_seed, seen.conditions.client_seed);
    assert_eq!(client.accept(&server), Ok(vec![]));
}

#[test]
fn a_false_stale_after_a_disliked_roll_warns_the_sender_and_fails_the_audit() {
    let cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let mut client = Client::new(&server, d20());
    serve(&mut server, &client.request(), &[&cy]);
    client.catch_up(&server).unwrap();
    serve(&mut server, &client.request(), &[&cy]);
    assert_eq!(client.accept(&server).unwrap(), ["nonce-moved"]);
    audit_refuses(server.events(), server.size() - 1, "repeats a command");
}

#[test]
fn a_host_takes_the_witnesses_that_they_required_and_believes_no_others() {
    let [first, second, invented] = [1, 2, 3].map(|name| Tab::new(CY, name).key());
    let body = |keys: &[WitnessKey]| json!({"type": "require_witnesses", "keys": keys});
    let (mut server, command) = (Server::new(&[]), careful::Command::new(body(&[second, first, second])));
    let mut seat = Seat::new(session_key(), ANA, None);
    seat.catch_up(1, &server.play.author.commitments(ANA)).unwrap();
    let sending = Sending::new(&seat, command.clone()).unwrap();
    let mut client = Client { seat, command, sending };
    server.submit(ANA, &client.request()).unwrap();
    server.store();

    let (mut events, seq) = (server.events().to_vec(), server.size() - 1);
    events[seq].command = Command::Session(SessionCommand::RequireWitnesses { keys: vec![invented] });
    assert!(client.accept_receipt(&receipt_of(&events, seq)).unwrap_err().contains("another `keys`"));
    assert_eq!(
        (client.accept(&server), client.seat.required()),
        (Ok(vec![]), Some(server.session().required()))
    );
}

#[test]
fn a_spent_link_is_refused_for_a_new_command_and_doubted_for_one_that_may_be_a_retry() {
    let given = || d20().with_key("post-1");
    for (command, is_resent, verdict) in [
        (d20(), false, None),
        (d20(), true, Some("seed-unchecked")),
        (given(), false, Some("seed-unchecked")),
    ] {
        let mut server = Server::new(&[]);
        let (mut fork, mut client) = (server.fork(server.size()), Client::new(&server, d20()));
        serve(&mut server, &client.request(), &[]);
        client.accept(&server).unwrap();

        for _ in 0..=u8::from(is_resent) {
            client.sending = Sending::new(&client.seat, command.clone()).unwrap();
        }
        client.command = command;
        let mut submission = client.request();
        submission.conditions.nonce = None;
        serve(&mut fork, &submission, &[]);
        match verdict {
            Some(code) => assert_eq!(client.accept(&fork).unwrap(), [code]),
            None => assert!(client.accept(&fork).unwrap_err().contains("spent before")),
        }
    }
}

#[test]
fn a_retry_is_believed_by_any_seat_that_holds_its_chain() {
    let from_post = || d20().with_key("post-1").with_client_seed("from the post");
    for command in [d20(), from_post()] {
        let mut server = Server::new(&[]);
        let mut client = Client::new(&server, command.clone());
        serve(&mut server, &client.request(), &[]);
        client.accept(&server).unwrap();
        client.sending = Sending::new(&client.seat, command.clone()).unwrap();
        for mut client in [client, Client::new(&server, command)] {
            client.request();
            assert_eq!(client.accept(&server), Ok(vec![]));
        }
    }

    let mut server = Server::new(&[]);
    let submission = Client::new(&server, from_post()).request();
    serve(&mut server, &submission, &[]);
    let receipt = receipt_of(server.events(), server.size() - 1);
    server.restore();
    let mut client = Client::new(&server, from_post());
    client.request();
    assert_eq!(client.accept_receipt(&receipt).unwrap(), ["seed-unchecked"]);
}

#[test]
fn a_false_stale_whose_first_try_has_another_key_is_warned_of_by_the_audit() {
    let cy = Tab::new(CY, 1);
    let mut server = Server::requiring(&cy, &[]);
    let mut client = Client::new(&server, d20());
    let mut disliked = client.request();
    disliked.key = None;
    serve(&mut server, &disliked, &[&cy]);
    client.catch_up(&server).unwrap();
    serve(&mut server, &client.request(), &[&cy]);
    assert_eq!(client.accept(&server).unwrap(), ["nonce-moved"]);
    assert_eq!(warning(&server.audit(), "repeated_seed"), [server.size() - 1]);
}

#[test]
fn a_seat_that_has_had_all_its_witnesses_cannot_take_over_the_key_of_another() {
    let key = |number: usize| {
        let mut bytes = [7; 32];
        bytes[..2].copy_from_slice(&(number as u16).to_be_bytes());
        crate::proof::WitnessSecret::from_bytes(bytes).key()
    };
    let asking = |number| with(roll("1d6"), "witness", key(number));
    let mut server = Server::new(&[]);
    for number in 0..=256 {
        server.pledge(&[(if number == 256 { CY } else { BO }, asking(number))]);
        server.settle_with(&[]);
    }
    assert!(server.decide(BO, &asking(256)).unwrap_err().detail.contains("256 witnesses"));
    assert!(server.decide(BO, &asking(0)).is_ok());
}
