//! The steps of sending a command. The host keeps the `Seat` and the `Sending` between them, and does the HTTP.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::checking::Proved;
use super::{Answer, Failure, Host, read_input};
use crate::api::{Issued, Me, Problem};
use crate::careful::{
    Accepted, Command, Dispute, PlayerKey, Request, Seat, Sending, SessionKey, parse_reply,
};
use crate::kernel::audit::Receipt;
use crate::kernel::game::{Actor, Notice};
use crate::proof::WitnessKey;

#[derive(Deserialize)]
pub struct ReadKey {
    secret: String,
}

pub fn player_key(ReadKey { secret }: ReadKey, _: &dyn Host) -> Result<Answer, Failure> {
    let key: PlayerKey = secret.parse()?;
    Answer::of(&json!({"secret": key.secret_text(), "public_key": key.public_key()}))
}

#[derive(Deserialize)]
pub struct TakeSeat {
    #[serde(flatten)]
    session: SessionKey,
    player: Actor,
    nonce: u64,
    commitments: Vec<String>,
    required: Option<Vec<WitnessKey>>,
    player_key: Option<String>,
}

pub fn seat(arguments: TakeSeat, _: &dyn Host) -> Result<Answer, Failure> {
    let key = arguments.player_key.map(|secret| secret.parse()).transpose()?;
    let mut seat = Seat::new(arguments.session, arguments.player, key);
    seat.catch_up(arguments.nonce, &arguments.commitments)?;
    seat.set_required(arguments.required);
    Answer::of(&seat)
}

#[derive(Deserialize)]
pub struct SendCommand {
    seat: Seat,
    command: Command,
    /// The command has never been sent, by any seat.
    #[serde(default)]
    unsent: bool,
}

pub fn send(SendCommand { seat, command, unsent }: SendCommand, _: &dyn Host) -> Result<Answer, Failure> {
    next_request(&seat, Sending::new(&seat, command.with_unsent(unsent))?)
}

pub fn dry_run(SendCommand { seat, command, .. }: SendCommand, _: &dyn Host) -> Result<Answer, Failure> {
    Answer::of(&request_json(seat.dry_run(&command)?))
}

#[derive(Deserialize)]
pub struct Resend {
    seat: Seat,
    sending: Sending,
    problem: Problem,
    me: Me,
}

pub fn resend(
    Resend { mut seat, mut sending, problem, me }: Resend,
    _: &dyn Host,
) -> Result<Answer, Failure> {
    sending.require_stale_pin(problem)?;
    sending.catch_up(&mut seat, &me)?;
    next_request(&seat, sending)
}

fn next_request(seat: &Seat, mut sending: Sending) -> Result<Answer, Failure> {
    let mut answer = request_json(sending.request(seat)?);
    (answer["seat"], answer["sending"]) = (json!(seat), json!(sending));
    Answer::of(&answer)
}

fn request_json(Request { body, headers }: Request) -> Value {
    json!({"body": body, "headers": BTreeMap::from_iter(headers)})
}

#[derive(Deserialize)]
pub struct Accept {
    seat: Seat,
    sending: Sending,
    reply: u32,
}

#[derive(Serialize)]
struct Sent<'a> {
    seat: &'a Seat,
    receipt: String,
    verified: Proved<'a>,
    earlier: bool,
    warnings: Vec<Notice>,
    token: Option<String>,
    invite: Option<String>,
    read_token: Option<String>,
    own_token: bool,
    dispute: Option<Dispute>,
}

pub fn accept(Accept { mut seat, sending, reply }: Accept, host: &dyn Host) -> Result<Answer, Failure> {
    let text = read_input(host, reply)?;
    let (receipt, Issued { token, invite, read_token }): (Receipt, _) =
        (parse_reply(&text)?, parse_reply(&text)?);
    let Accepted { verified, earlier, warnings, dispute } = sending.accept(&mut seat, &receipt)?;
    Answer::of(&Sent {
        seat: &seat,
        receipt: serde_json::to_string(&receipt).map_err(Failure::unreadable)?,
        verified: Proved::new(&receipt, &verified, &seat.session.key, true),
        own_token: token.as_ref().is_some_and(|token| seat.owns(token)),
        earlier,
        warnings,
        token,
        invite,
        read_token,
        dispute,
    })
}

#[derive(Deserialize)]
pub struct Settle {
    dispute: Dispute,
    answer: Option<Value>,
}

pub fn settle(Settle { dispute, answer }: Settle, _: &dyn Host) -> Result<Answer, Failure> {
    Err(dispute.settle(|_| Ok(answer.unwrap_or_default())).into())
}
