//! What requests and replies look like, shared by the server and the client. Doc comments here become the
//! OpenAPI document's text.

mod chart;
mod commands;
mod dice;
mod games;
mod log;
mod markup;
mod post;
mod presence;
mod problem;
mod sessions;
mod text;
mod witnesses;

pub use chart::OddsChart;
pub use commands::{CommandBody, CommandQuery, CommandReply, DryRun, Issued, Logged};
pub use dice::{DiceExpression, DiceOdds, ParsedDice, RollDice, RolledDice, TranslateDice, TranslatedDice};
pub use games::{Live, StateQuery};
pub use log::{
    CheckpointFound, Consistency, ConsistencyQuery, EventPage, Page, ReceiptFormat, ReceiptQuery,
    ShownCheckpoint,
};
pub use markup::Markup;
pub use presence::{Present, PresentPlayer, Visit, Whereabouts};
pub use problem::Problem;
pub use sessions::{
    CreateSession, Created, Join, Joined, ListedSession, Me, ServerKey, SessionInfo, SessionPage,
    SessionsQuery,
};
pub use text::{one_line, shortened};
pub use witnesses::{AnswerQuery, Challenged, NewsQuery, RequiredWitness, Witnesses};
