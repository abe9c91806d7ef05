//! What the kernel asks of a refereed game: following and reviewing logged outcomes, and the keys of hidden moves.

use std::sync::Arc;

use super::decide::Plan;
use super::logged::Logged;
use super::record::Match;
use super::{Command, Ending, FailureCause, Matches, Outcome, as_asked, hiding, referee};
use crate::kernel::game::{Context, Doubt, Draws, Interruption, Programs, Refereed, Refusal, Secret};

pub struct Hooks;

impl Refereed<Matches> for Hooks {
    fn unlock(&self, game: &mut Matches, key: Secret) {
        game.referee = Some(Arc::new(referee::Referee::new(key)));
    }

    fn follow(
        &self,
        game: &mut Matches,
        context: &Context,
        plan: Plan,
        draws: &mut dyn Draws,
        logged: &[&Outcome],
    ) -> Result<Vec<Outcome>, Refusal> {
        Ok(game.carry_out(context, plan, draws, &Logged(logged))?)
    }

    fn interrupt(
        &self,
        game: &mut Matches,
        context: &Context,
        cause: Interruption,
        logged: Option<&[&Outcome]>,
    ) -> Result<Vec<Outcome>, Refusal> {
        let ending = match cause {
            _ if game.unended().is_err() => return Ok(Vec::new()),
            Interruption::Closed => Ending::Closed,
            Interruption::Restored => Ending::Restored,
        };
        Ok(vec![match logged {
            Some(logged) => game.end(context, ending, &Logged(logged))?,
            None => game.end(context, ending, &game.referee().umpire())?,
        }])
    }

    fn review(&self, game: &Matches, seq: u64, programs: &Programs) -> Result<(), Doubt> {
        game.latest.as_ref().map_or(Ok(()), |latest| referee::review(latest, seq, programs))
    }

    fn is_spoiled(&self, outcome: &Outcome) -> bool {
        matches!(outcome, Outcome::MoveFailed { cause: FailureCause::Watchdog, .. })
    }

    fn will_conceal(&self, game: &Matches, request: &str) -> bool {
        request == "play" && game.unended().is_ok_and(Match::is_sealed)
    }

    fn is_concealed(&self, command: &Command) -> bool {
        sealed_move(command).is_some()
    }

    fn command_key(&self, key: Secret, command: &Command) -> Option<Secret> {
        sealed_move(command).map(|sealed| sealed.key(hiding::match_secret(key, sealed.salt)))
    }

    fn published_key(&self, game: &Matches, command: &Command) -> Option<Secret> {
        Some(sealed_move(command)?.key(game.latest.as_ref()?.end.as_ref()?.secret?))
    }

    fn disclose(&self, command: &Command, key: Secret) -> Option<Command> {
        sealed_move(command)?.open(key).map(|(name, args)| as_asked(name, args))
    }
}

fn sealed_move(command: &Command) -> Option<&hiding::SealedMove> {
    if let Command::Play { sealed, .. } = command { sealed.as_ref() } else { None }
}
