//! Answers the commands in the outbox. Those that log something keep their order, however long the server or a
//! witness is away.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::interaction::Reply;
use super::outbox::{Job, Outbox};
use crate::bots::Table;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// How long a question that logs nothing, such as `/odds`, waits for a server that is down.
const QUESTION_PATIENCE: Duration = Duration::from_secs(120);

/// A job that is on disk, and the request that waits for its text, if there is one.
pub type Task = (Job, Option<oneshot::Sender<String>>);

pub fn run(mut table: Table, outbox: &Arc<Outbox>, arrivals: &Receiver<Task>) {
    // A witness that is named from now on is news.
    table.note_required();
    let (mut tasks, mut pause, mut next_try) = (VecDeque::<Task>::new(), Duration::ZERO, Instant::now());
    loop {
        let wait =
            if tasks.is_empty() { LONGEST_PAUSE } else { next_try.saturating_duration_since(Instant::now()) };
        tasks.extend(arrivals.recv_timeout(wait).ok().into_iter().chain(arrivals.try_iter()));
        let is_due = next_try <= Instant::now();
        let mut is_held_up = !is_due;
        tasks.retain_mut(|(job, waiter)| {
            let logs = job.interaction.logs();
            if logs && is_held_up {
                return true;
            }
            let answered = answer(job, &mut table, outbox).inspect_err(|error| tracing::warn!("{error:#}"));
            is_held_up |= logs && answered.is_err();
            answered.map(|text| waiter.take().map(|waiter| waiter.send(text))).is_err()
        });
        if tasks.is_empty() {
            (pause, next_try) = (Duration::ZERO, Instant::now());
        } else if is_due {
            pause = (pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
            next_try = Instant::now() + pause;
        }
    }
}

fn answer(job: &mut Job, table: &mut Table, outbox: &Outbox) -> anyhow::Result<String> {
    let reply = match job.interaction.answer(table, job.received) {
        Ok(reply) => reply,
        Err(_) if !job.interaction.logs() && job.age() > QUESTION_PATIENCE => {
            Reply::from("The dice server cannot be used just now.".to_owned())
        }
        Err(error) => anyhow::bail!("cannot roll: {error}"),
    };
    let text = reply.text.clone();
    job.reply = Some(reply);
    outbox.save(job).map(|()| text)
}
