//! The games. Each folder holds all that is one game's own, and this file is the one list of them.

pub mod arena;
pub mod chat;
pub mod factory;
pub mod matches;
pub mod table;
#[cfg(test)]
pub mod toy;

/// Hands the list to the macro `$define`. The kernel and the server learn of a game in no other way.
///
/// A line reads `Variant(name): folder::Type`. Its place gives the game its number in the stored enums, so a new
/// game goes after every released one. `name` is its field in `GET …/state`. A game under a `cfg` is left out of
/// the published schemas.
macro_rules! list {
    ($define:ident) => {
        $define! {
            Dice(dice): table::Table;
            Factory(factory): factory::Factory, with Options;
            Arena(arena): arena::Arena;
            Chat(chat): chat::Chat;
            Matches(matches): matches::Matches;
            #[cfg(test)] Toy(toy): toy::Toy;
        }
    };
}
pub(crate) use list;
