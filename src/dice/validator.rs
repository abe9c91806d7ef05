//! Tests on one integer, and the scopes that widen them to a set.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Logic {
    /// `&`, which binds tighter than the others.
    Both,
    /// `|`
    Either,
    /// `^`
    ExactlyOne,
}

impl Logic {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Both => "&",
            Self::Either => "|",
            Self::ExactlyOne => "^",
        }
    }

    pub fn apply<T>(self, left: T, right: T) -> T
    where
        T: std::ops::BitAnd<Output = T> + std::ops::BitOr<Output = T> + std::ops::BitXor<Output = T>,
    {
        match self {
            Self::Both => left & right,
            Self::Either => left | right,
            Self::ExactlyOne => left ^ right,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Validator {
    Compare(Comparison, i64),
    /// Both bounds included, the first not above the second.
    Range(i64, i64),
    /// `%2=0`. The divisor is at least 1.
    Remainder {
        divisor: i64,
        comparison: Comparison,
        value: i64,
    },
    /// One or more operators of one precedence, applied from left to right. Build it with
    /// [`Validator::combine`].
    Chain {
        first: Box<Validator>,
        rest: Vec<(Logic, Validator)>,
    },
}

impl Validator {
    /// Whether two comparisons share a value. If they do, one such value is next to a bound.
    pub fn overlaps(&self, other: &Self) -> bool {
        [self, other].into_iter().any(|validator| {
            matches!(validator, Validator::Compare(_, bound)
                if (bound - 1..=bound + 1).any(|value| self.matches(value) && other.matches(value)))
        })
    }

    /// `self logic right`, extending `self` if it is a chain of the same precedence.
    pub fn combine(mut self, logic: Logic, right: Validator) -> Validator {
        match &mut self {
            Self::Chain { rest, .. } if (rest[0].0 == Logic::Both) == (logic == Logic::Both) => {
                rest.push((logic, right));
                self
            }
            _ => Self::Chain { first: Box::new(self), rest: vec![(logic, right)] },
        }
    }

    pub fn matches(&self, tested: i64) -> bool {
        match self {
            Self::Compare(comparison, value) => comparison.holds(tested, *value),
            Self::Range(low, high) => (*low..=*high).contains(&tested),
            Self::Remainder { divisor, comparison, value } => {
                comparison.holds(tested.rem_euclid(*divisor), *value)
            }
            Self::Chain { first, rest } => rest
                .iter()
                .fold(first.matches(tested), |held, (logic, next)| logic.apply(held, next.matches(tested))),
        }
    }

    /// How many integers from `low` to `high` fail. It tests 64 at a time, because a long validator on a
    /// die of many sides would otherwise take seconds.
    pub fn count_failing(&self, low: i64, high: i64) -> i64 {
        let failing = |start| !self.mask(start) & bits(0, high - start);
        (low..=high).step_by(64).map(|start| i64::from(failing(start).count_ones())).sum()
    }

    /// Bit `i` tells whether `start + i` matches.
    fn mask(&self, start: i64) -> u64 {
        match self {
            Self::Compare(comparison, value) => comparison_mask(*comparison, value - start),
            Self::Range(low, high) => bits(low - start, high - start),
            Self::Remainder { divisor, comparison, value } => {
                let period_from =
                    |zero| comparison_mask(*comparison, zero + value) & bits(zero, zero + divisor - 1);
                let zero = -start.rem_euclid(*divisor);
                let mut mask = period_from(zero) | period_from(zero + divisor);
                let mut filled = *divisor;
                while filled < 64 {
                    mask |= mask << filled;
                    filled *= 2;
                }
                mask
            }
            Self::Chain { first, rest } => {
                rest.iter().fold(first.mask(start), |mask, (logic, next)| logic.apply(mask, next.mask(start)))
            }
        }
    }
}

/// The bits whose index stands in that comparison to `index`.
fn comparison_mask(comparison: Comparison, index: i64) -> u64 {
    match comparison {
        Comparison::Equal => bits(index, index),
        Comparison::NotEqual => !bits(index, index),
        Comparison::Less => bits(0, index - 1),
        Comparison::AtMost => bits(0, index),
        Comparison::Greater => bits(index + 1, 63),
        Comparison::AtLeast => bits(index, 63),
    }
}

/// Bits `first` to `last`, as far as they exist.
fn bits(first: i64, last: i64) -> u64 {
    let (first, last) = (first.max(0), last.min(63));
    if first > last { 0 } else { (u64::MAX << first) & (u64::MAX >> (63 - last)) }
}

/// What a condition looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// No scope word: each die's current value, or a branch's subject.
    Value,
    /// `die:`, each die's natural value.
    Die,
    All,
    Any,
    Total,
}

impl Scope {
    /// Whether dice are judged one by one, rather than together.
    pub fn is_per_die(self) -> bool {
        matches!(self, Self::Value | Self::Die)
    }

    /// The scope as it is written, colon included.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Value => "",
            Self::Die => "die:",
            Self::All => "all:",
            Self::Any => "any:",
            Self::Total => "total:",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Condition {
    pub scope: Scope,
    pub validator: Validator,
}

impl From<Validator> for Condition {
    fn from(validator: Validator) -> Self {
        Self { scope: Scope::Value, validator }
    }
}
