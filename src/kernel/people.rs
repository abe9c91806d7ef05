//! Whom a roll was for. A bot has one seat, and rolls for many people.
//!
//! A person belongs to the player who sent their rolls, so two bots' people never meet. They are known by their
//! account if the roll names one, and otherwise by their name in any letter case.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::game::{Actor, Caption};

/// After this many names in one session, rolls still go by their account, but a new name no longer leads to it.
const MAX_NAMES: usize = 20_000;

/// One of the people that a player sends rolls for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Person {
    /// The player themselves.
    Sender,
    Account(String),
    /// In lower case. No account had this name at the time.
    Name(String),
}

/// By sender and one text, each value that the text has led to, with the event from which it did.
type Histories = BTreeMap<(Actor, String), Vec<(u64, String)>>;

/// Which account had which name, and when. No rule depends on it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct People {
    /// By name in lower case.
    accounts: Histories,
    /// By account.
    names: Histories,
    count: usize,
}

impl People {
    /// Whether [`People::note`] would learn anything from this roll.
    pub fn is_news(&self, sender: Actor, caption: &Caption) -> bool {
        caption.account.zip(caption.for_whom).is_some_and(|(account, name)| {
            let is_known = self.names_of(sender, account).last() == Some(name)
                && self.account_at(u64::MAX, sender, name) == Some(account);
            !is_known && self.count < MAX_NAMES
        })
    }

    /// Takes the log's rolls in order.
    pub fn note(&mut self, seq: u64, sender: Actor, caption: &Caption) {
        let Some((account, name)) =
            caption.account.zip(caption.for_whom).filter(|_| self.is_news(sender, caption))
        else {
            return;
        };
        let names = self.names.entry((sender, account.to_owned())).or_default();
        let accounts = self.accounts.entry((sender, name.to_lowercase())).or_default();
        // Rolls from before the sender gave accounts go to the first account with their name, unless that one came
        // to the name from another.
        let since = if names.is_empty() && accounts.is_empty() { 0 } else { seq };
        names.push((seq, name.to_owned()));
        accounts.push((since, account.to_owned()));
        self.count += 1;
    }

    /// Whom the roll of event `seq` was for.
    pub fn of(&self, seq: u64, sender: Actor, caption: &Caption) -> Person {
        match (caption.account, caption.for_whom) {
            (Some(account), _) => Person::Account(account.to_owned()),
            (None, Some(name)) => self.named_at(seq, sender, name),
            (None, None) => Person::Sender,
        }
    }

    /// The last person to have had this name by event `seq`.
    pub fn named_at(&self, seq: u64, sender: Actor, name: &str) -> Person {
        match self.account_at(seq, sender, name) {
            Some(account) => Person::Account(account.to_owned()),
            None => Person::Name(name.to_lowercase()),
        }
    }

    /// Whether a roll was for the last person to have had this name, whatever they were called at the time.
    pub fn is_for(&self, name: &str, seq: u64, sender: Actor, caption: &Caption) -> bool {
        let is_unnoted =
            caption.account.is_some_and(|account| self.names_of(sender, account).last().is_none());
        match caption.for_whom {
            Some(called) if is_unnoted => called.to_lowercase() == name.to_lowercase(),
            _ => self.of(seq, sender, caption) == self.named_at(u64::MAX, sender, name),
        }
    }

    /// The names that an account has had, oldest first.
    pub fn names_of(&self, sender: Actor, account: &str) -> impl DoubleEndedIterator<Item = &str> + use<'_> {
        self.names.get(&(sender, account.to_owned())).into_iter().flatten().map(|(_, name)| name.as_str())
    }

    /// An account's latest name, and the account too if the name has since gone to another.
    pub fn title_of(&self, sender: Actor, account: &str) -> Option<String> {
        let name = self.names_of(sender, account).next_back()?;
        let is_theirs = self.account_at(u64::MAX, sender, name) == Some(account);
        Some(if is_theirs { name.to_owned() } else { format!("{name} ({account})") })
    }

    fn account_at(&self, seq: u64, sender: Actor, name: &str) -> Option<&str> {
        let accounts = self.accounts.get(&(sender, name.to_lowercase()))?;
        let earlier = &accounts[..accounts.partition_point(|(since, _)| *since <= seq)];
        earlier.last().map(|(_, account)| account.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn caption(roll: &str) -> Caption<'_> {
        let (name, account) =
            roll.split_once('#').map_or((roll, None), |(name, account)| (name, Some(account)));
        Caption { for_whom: Some(name), account, ..Caption::default() }
    }

    /// Each roll is `name` or `name#account`. Gives the places of those that a name finds.
    fn found(rolls: &str, name: &str) -> Vec<u64> {
        let (mut people, rolls) = (People::default(), || (1..).zip(rolls.split(' ').map(caption)));
        rolls().for_each(|(seq, caption)| people.note(seq, 2, &caption));
        rolls().filter(|(seq, caption)| people.is_for(name, *seq, 2, caption)).map(|(seq, _)| seq).collect()
    }

    #[test]
    fn a_name_finds_one_person() {
        for (rolls, name, expected) in [
            ("Mira mira bo Élan", "MIRA", &[1, 2][..]),
            ("Mira mira bo Élan", "éLAN", &[4]),
            // Renamed.
            ("mira#7 bo#8 mirabel#7", "mira", &[1, 3]),
            ("mira#7 bo#8 mirabel#7", "mirabel", &[1, 3]),
            // Older rolls name no account.
            ("Mira mira#7 mirabel#7 mira", "mirabel", &[1, 2, 3, 4]),
            ("mira bo#8 mira#8", "mira", &[2, 3]),
            // The name goes to someone else.
            ("mira mira#7 mirabel#7 mira#9 mira", "mira", &[4, 5]),
            ("mira mira#7 mirabel#7 mira#9 mira", "mirabel", &[1, 2, 3]),
        ] {
            assert_eq!(found(rolls, name), expected, "{name} in {rolls}");
        }
    }

    #[test]
    fn two_senders_share_nobody() {
        let mut people = People::default();
        people.note(1, 2, &caption("mira#7"));
        assert_eq!(people.named_at(2, 2, "mira"), Person::Account("7".into()));
        assert_eq!(people.named_at(2, 3, "mira"), Person::Name("mira".into()));
    }

    #[test]
    fn past_the_limit_a_name_still_finds_its_own_rolls() {
        let mut people = People { count: MAX_NAMES, ..People::default() };
        people.note(1, 2, &caption("Mira#7"));
        assert!(people.names.is_empty() && people.is_for("mira", 1, 2, &caption("Mira#7")));
    }
}
