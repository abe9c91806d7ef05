//! What the WebAssembly module does: a request in JSON, and its answer. `clients/wasm/README.md` is the reference.

mod checking;
mod dice;
mod failure;
mod playing;
mod sealing;
mod witnessing;

use std::io::Read;

use serde::{Deserialize, Serialize};

use self::failure::Failure;
use crate::proof::encoding::excerpt::write_json;

/// The program that runs the module.
pub trait Host {
    /// One of the call's inputs. Number 0 is the request.
    fn input(&self, number: u32) -> Box<dyn Read + '_>;

    /// Takes one message, which is JSON.
    fn write(&self, message: &[u8]);
}

/// Each line is an operation, whose name is sent in snake case, with the function that takes its arguments.
macro_rules! operations {
    ($($name:ident($arguments:ty) => $function:path,)*) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Request {
            $($name(Box<$arguments>),)*
        }

        impl Request {
            fn run(self, host: &dyn Host) -> Result<Answer, Failure> {
                match self {
                    $(Self::$name(arguments) => $function(*arguments, host),)*
                }
            }
        }
    };
}

operations! {
    Verify(checking::Verify) => checking::verify,
    Audit(checking::AuditLog) => checking::audit,
    ServerKey(checking::ServerKey) => checking::server_key,
    Checkpoint(checking::OpenCheckpoint) => checking::checkpoint,
    Consistency(checking::Consistency) => checking::consistency,
    Event(checking::FeedLine) => checking::event,
    Parse(crate::api::DiceExpression) => dice::parse,
    Roll(crate::api::RollDice) => dice::roll,
    Odds(crate::api::DiceExpression) => dice::odds,
    PlayerKey(playing::ReadKey) => playing::player_key,
    Seat(playing::TakeSeat) => playing::seat,
    Send(playing::SendCommand) => playing::send,
    Resend(playing::Resend) => playing::resend,
    Accept(playing::Accept) => playing::accept,
    Settle(playing::Settle) => playing::settle,
    DryRun(playing::SendCommand) => playing::dry_run,
    Seal(sealing::Seal) => sealing::seal,
    SealCommand(sealing::WithSecret) => sealing::seal_command,
    RevealCommand(sealing::WithSecret) => sealing::reveal_command,
    SealedRoll(sealing::RollSealed) => sealing::sealed_roll,
    WitnessKey(witnessing::ReadKey) => witnessing::witness_key,
    MemoryName(crate::careful::SessionKey) => witnessing::memory_name,
    Hello(witnessing::Greet) => witnessing::hello,
    Consider(witnessing::Consider) => witnessing::consider,
}

/// Reads a request from the host, and writes its answer.
pub fn run(host: &dyn Host) {
    let answer = read_request(host).and_then(|request| request.run(host));
    host.write(&answer.unwrap_or_else(|failure| Answer::message("error", &failure)).0);
}

fn read_input(host: &dyn Host, number: u32) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    host.input(number).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_request(host: &dyn Host) -> Result<Request, Failure> {
    serde_json::from_slice(&read_input(host, 0)?).map_err(|error| {
        // The caller never saw the request as text, so a place in it would only mislead.
        let message = error.to_string();
        Failure::usage(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
    })
}

/// A message that is ready to write.
struct Answer(Vec<u8>);

impl Answer {
    fn of(result: &impl Serialize) -> Result<Self, Failure> {
        Ok(Self::message("ok", result))
    }

    fn message(name: &str, body: &impl Serialize) -> Self {
        let mut text = format!("{{\"{name}\":").into_bytes();
        write_json(&mut text, body).expect("every answer has only strings for keys");
        text.push(b'}');
        Self(text)
    }
}
