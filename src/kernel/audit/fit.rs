//! Pearson's chi-squared test: do the faces look like those of a fair die?

use serde::Serialize;
use statrs::function::gamma::checked_gamma_ur;

/// The test is only sound when each class expects about this many throws.
const MIN_EXPECTED: u64 = 5;

/// How far some throws stray from equal odds. It never decides a verdict: the audit has checked every die.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// Pearson's statistic.
    pub chi_squared: f64,
    /// The number of classes, less one for each size of die.
    pub degrees_of_freedom: u32,
    /// The chance that fair dice stray at least this far.
    pub p_value: f64,
}

impl Fit {
    /// Tests the counts of one die's faces. With few throws, neighbouring faces are counted together.
    pub(super) fn of_counts(counts: &[u64]) -> Option<Self> {
        let (sides, throws) = (counts.len(), counts.iter().sum::<u64>());
        let narrowest = (MIN_EXPECTED * sides as u64).div_ceil(throws.max(1));
        let classes = sides.checked_div(narrowest as usize).filter(|classes| *classes >= 2)?;
        let strayed = (0..classes).map(|class| {
            let faces = &counts[class * sides / classes..(class + 1) * sides / classes];
            let expected = throws as f64 * faces.len() as f64 / sides as f64;
            (faces.iter().sum::<u64>() as f64 - expected).powi(2) / expected
        });
        Some(Self::new(strayed.sum(), classes as u32 - 1))
    }

    /// Independent tests add up to one.
    pub(super) fn together(fits: impl Iterator<Item = Self>) -> Option<Self> {
        let parts = fits.map(|fit| (fit.chi_squared, fit.degrees_of_freedom));
        parts.reduce(|sum, part| (sum.0 + part.0, sum.1 + part.1)).map(|sum| Self::new(sum.0, sum.1))
    }

    fn new(chi_squared: f64, degrees_of_freedom: u32) -> Self {
        Self { chi_squared, degrees_of_freedom, p_value: upper_tail(chi_squared, degrees_of_freedom) }
    }
}

/// Many tests of fit. Some come out uneven however fair the dice are.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tests {
    /// How many had enough throws for a test.
    pub tested: u32,
    /// How many of those have a p-value under 0.05.
    pub uneven: u32,
    /// How many fair dice would give, on average.
    pub expected: f64,
}

impl Tests {
    pub(super) fn of(fits: &mut dyn Iterator<Item = Option<Fit>>) -> Self {
        let (mut tested, mut uneven) = (0, 0);
        for fit in fits.flatten() {
            tested += 1;
            uneven += u32::from(fit.p_value < 0.05);
        }
        Self { tested, uneven, expected: f64::from(tested) / 20.0 }
    }
}

/// The regularised upper incomplete gamma function. It refuses a statistic of 0, which is a perfect fit.
fn upper_tail(chi_squared: f64, degrees_of_freedom: u32) -> f64 {
    checked_gamma_ur(f64::from(degrees_of_freedom) / 2.0, chi_squared / 2.0).unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_matches_the_printed_tables() {
        let table =
            [(3.841, 1, 0.05), (5.991, 2, 0.05), (15.086, 5, 0.01), (18.338, 19, 0.5), (149.449, 100, 0.001)];
        for (chi_squared, degrees, p) in table {
            let found = upper_tail(chi_squared, degrees);
            assert!((found / p - 1.0).abs() < 0.001, "{chi_squared} with {degrees} degrees gives {found}");
        }
        assert_eq!((upper_tail(0.0, 5), upper_tail(1e9, 5)), (1.0, 0.0));
    }

    #[test]
    fn faces_are_pooled_until_each_class_expects_five() {
        let degrees = |counts: &[u64]| Fit::of_counts(counts).map(|fit| fit.degrees_of_freedom);
        assert_eq!(degrees(&[5; 20]), Some(19));
        assert_eq!(degrees(&[2; 20]), Some(5));
        assert_eq!(degrees(&[1; 6]), None);
        assert_eq!(degrees(&[0; 6]), None);
    }

    #[test]
    fn the_p_value_falls_as_a_die_is_loaded() {
        let odd = Fit::of_counts(&[5, 8, 9, 8, 10, 20]).unwrap();
        assert!((odd.chi_squared - 13.4).abs() < 1e-9 && (odd.p_value - 0.0199).abs() < 1e-4, "{odd:?}");
        assert!(Fit::of_counts(&[80, 80, 80, 80, 80, 200]).unwrap().p_value < 1e-9);
    }
}
