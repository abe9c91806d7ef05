//! Everything that happens in a roll, kept compactly. `Record` is its readable form.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::dice::canonical::NodeId;
use crate::dice::{Critical, CustomDie, Face, Origin, Output};

#[derive(Debug, Clone, Default)]
pub(crate) struct Trace {
    /// For each draw: `below(n) + 1`, and then `n`.
    pub faces: SmallVec<[u32; 8]>,
    pub sides: SmallVec<[u32; 8]>,
    /// What each draw of a compounded die stood for. Other draws are left at 0, or out.
    pub rolls: Vec<i64>,
    /// Set by set.
    pub dice: Vec<TracedDie>,
    /// In the order in which they finished.
    pub nodes: SmallVec<[TracedNode; 3]>,
    pub outputs: SmallVec<[Output; 1]>,
    /// A merged statement, and the one that merged it.
    pub merges: Vec<(usize, usize)>,
    pub grouped_greedily: bool,
}

impl Trace {
    /// The custom die and face that a die shows.
    pub fn face<'a>(&self, die: &'a TracedDie) -> Option<(&'a CustomDie, &'a Face)> {
        let custom = die.custom.as_deref()?;
        Some((custom, &custom.faces()[self.faces[die.draws.start] as usize - 1]))
    }

    /// The rolls that were added up to make a die, if there were several and it is not a copy.
    pub fn compounded(&self, die: &TracedDie) -> &[i64] {
        if die.draws.len() > 1 && !die.taken_again { &self.rolls[die.draws.clone()] } else { &[] }
    }

    /// The label of a face that has no value.
    pub fn label<'a>(&self, die: &'a TracedDie) -> Option<&'a str> {
        self.face(die).filter(|(_, face)| face.value.is_none()).map(|(_, face)| face.label.as_str())
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct TracedDie {
    pub value: i64,
    pub natural: i64,
    pub draws: Range<usize>,
    /// The same for a die and all its copies.
    pub identity: usize,
    pub origin: Origin,
    pub taken_again: bool,
    pub rerolled: bool,
    pub dropped: bool,
    pub exploded: bool,
    pub success: bool,
    pub failure: bool,
    pub critical: Option<Critical>,
    pub look: Option<Arc<str>>,
    pub custom: Option<Arc<CustomDie>>,
}

impl TracedDie {
    pub fn counts(&self) -> bool {
        !self.rerolled && !self.dropped
    }

    /// The same die without its flags, mark and token.
    pub fn take_again(&self) -> Self {
        let Self { value, natural, identity, origin, .. } = *self;
        let (draws, custom) = (self.draws.clone(), self.custom.clone());
        Self { value, natural, draws, identity, origin, taken_again: true, custom, ..Self::default() }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct TracedNode {
    pub id: NodeId,
    pub statement: usize,
    pub value: Output,
    pub detail: Detail,
}

#[derive(Debug, Clone)]
pub(crate) enum Detail {
    Plain,
    Repeat,
    Set {
        dice: Range<usize>,
        count: Count,
    },
    /// The cases that held.
    Branch(Vec<usize>),
    /// The entries drawn.
    List(Vec<usize>),
}

/// What lies behind a set's worth, where its dice do not show it.
#[derive(Debug, Clone)]
pub(crate) enum Count {
    Evident,
    /// Values, with how often each appears.
    Occurrences(Vec<(i64, usize)>),
    Groups(Vec<Vec<i64>>),
}
