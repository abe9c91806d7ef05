//! Room for a set's modifiers, which are large, and which most sets lack.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use super::tree::Modifiers;

static NONE: LazyLock<Modifiers> = LazyLock::new(Modifiers::default);

/// Reads as [`Modifiers`], and takes their space only once one is written.
#[derive(Debug, Clone, Default, Eq)]
pub(crate) struct SparseModifiers(Option<Box<Modifiers>>);

impl SparseModifiers {
    /// None if none was ever written, so that every step about modifiers can be skipped.
    #[inline]
    pub fn written(&self) -> Option<&Modifiers> {
        self.0.as_deref()
    }
}

impl From<Modifiers> for SparseModifiers {
    fn from(modifiers: Modifiers) -> Self {
        Self(Some(Box::new(modifiers)))
    }
}

impl Deref for SparseModifiers {
    type Target = Modifiers;

    #[inline]
    fn deref(&self) -> &Modifiers {
        self.written().unwrap_or_else(|| &NONE)
    }
}

impl DerefMut for SparseModifiers {
    fn deref_mut(&mut self) -> &mut Modifiers {
        self.0.get_or_insert_default()
    }
}

impl PartialEq for SparseModifiers {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
