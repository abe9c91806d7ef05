//! Logs and receipts made in memory, and signed with the server's true key whatever they say.

mod corpus;
mod dishonest;
mod exports;
mod receipts;
mod sizes;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::export::{FORMAT, Footer, Header, write_line};
use super::*;
use crate::kernel::game::Actor;
use crate::kernel::testing::{Play, opening};
use crate::kernel::{Command, Envelope, Event, RENEWAL_LINK, Rendering, SessionCommand};
use crate::proof::fair::{Commitment, link_index};
use crate::proof::{Checkpoint, Frontier, Hash, Node, prove_inclusion};
use crate::test_vectors::signing_key;

pub(crate) fn key() -> VerifierKey {
    signing_key().verifier().clone()
}

/// Ana and Bo, after five events.
fn table() -> Play {
    let mut play = Play::new(opening(), 1);
    play.join("bo", None).unwrap();
    play
}

fn roll(play: &mut Play, actor: Actor, expr: &str) -> usize {
    send(play, actor, json!({"type": "roll", "expr": expr, "client_seed": "c0ffee"}))
}

#[track_caller]
fn send(play: &mut Play, actor: Actor, command: Value) -> usize {
    play.send(actor, command).unwrap().seq as usize
}

pub(crate) fn tree_of(events: &[Event]) -> (String, BTreeMap<Node, Hash>) {
    let (mut tree, mut nodes) = (Frontier::default(), BTreeMap::new());
    for event in events {
        tree.push(Hash::of_leaf(&event.encode()), |node, hash| _ = nodes.insert(node, hash));
    }
    (
        Checkpoint { origin: opening().origin, size: tree.size(), root: tree.root() }.sign(&signing_key()),
        nodes,
    )
}

fn checkpoint_of(events: &[Event]) -> Kept {
    Kept::read(tree_of(events).0.as_bytes()).unwrap()
}

pub(crate) fn export_of(events: &[Event]) -> String {
    let mut export = Vec::new();
    write_line(
        &mut export,
        &Header { format: FORMAT.into(), origin: opening().origin, key: key().to_string() },
    );
    events.iter().for_each(|event| write_line(&mut export, &Rendering::new(event, &event.encode())));
    write_line(&mut export, &Footer { checkpoint: tree_of(events).0 });
    String::from_utf8(export).unwrap()
}

pub(crate) fn receipt_of(events: &[Event], seq: usize) -> Receipt {
    let (event, (checkpoint, nodes)) = (events[seq].clone(), tree_of(events));
    let mut chains = events.iter().filter_map(|logged| match logged.command {
        Command::Session(SessionCommand::CommitSeeds { player, first, anchor, .. })
            if player == event.actor =>
        {
            Some(Commitment { origin: opening().origin, actor: player, first, anchor })
        }
        _ => None,
    });
    let used = event
        .draw
        .as_ref()
        .and_then(|draw| chains.find_map(|it| Some((link_index(it.first, draw.nonce)?, it))));
    let next = used.as_ref().filter(|(index, _)| *index == RENEWAL_LINK).and_then(|_| chains.next());
    let evidence = Evidence {
        raw: event.encode(),
        proof: prove_inclusion(seq as u64, events.len() as u64, |node| nodes.get(&node).copied().ok_or(()))
            .unwrap(),
        checkpoint,
        key: key().to_string(),
        commitment: used.map(|(_, chain)| chain.sign(&signing_key())),
        next_commitment: next.map(|chain| chain.sign(&signing_key())),
        notices: Vec::new(),
        event,
    };
    evidence.into_receipt(format!("https://{}/events/{seq}", opening().origin))
}

fn run(audit: &Audit, export: impl AsRef<[u8]>) -> Result<Report, Error> {
    corpus::save_audit(audit, export.as_ref());
    audit.run(export.as_ref())
}

fn verify_saved(receipt: &str) -> Result<Verified, Error> {
    corpus::save_receipt(receipt.as_bytes());
    Ok(Receipt::read(receipt.as_bytes())?.verify(&key())?)
}

#[track_caller]
pub(crate) fn passes(audit: &Audit, export: impl AsRef<[u8]>) -> Report {
    run(audit, export).unwrap()
}

#[track_caller]
pub(crate) fn fails(audit: &Audit, export: impl AsRef<[u8]>, seq: Option<usize>, reason: &str) -> Fault {
    match run(audit, export) {
        Err(Error::Invalid(fault))
            if fault.seq == seq.map(|seq| seq as u64) && fault.reason.contains(reason) =>
        {
            fault
        }
        other => panic!("wanted `{reason}` at {seq:?}, but got {other:?}"),
    }
}
