//! Whoever writes `floor(1d6/2+1d6/2)` expects fractions inside it, and here each division is rounded at once.

use num_integer::Integer;

use super::ambiguous;
use crate::dice::dialect::never_negative;
use crate::dice::parse::Parser;
use crate::dice::tree::{Chain, Expr, Function, LARGEST_NUMBER, Operator};
use crate::dice::{Error, canonical};

impl Parser<'_> {
    /// Refuses the call just read, which began at `start`, if rounding once could give another result.
    pub(in crate::dice::parse) fn review_rounding(
        &self,
        function: Function,
        argument: &Expr,
        start: usize,
    ) -> Result<(), Error> {
        if !is_rounding(function) || rounds_once(argument, function) {
            return Ok(());
        }
        let name = function.name();
        let message = format!(
            "each division is rounded at once, so there would be no fractions inside `{name}`; \
             divide once, at the end, as in `{name}((1d6+1d8)/2)`"
        );
        let error = ambiguous(start, message);
        let Some((dividend, divisor)) = as_fraction(argument) else { return Err(error) };
        let once = Expr::call(function, vec![dividend.binary(Operator::Divide, Expr::Number(divisor))]);
        Err(error.suggesting(self.replacing(start..self.cursor.token_end, &canonical::expr(&once))))
    }
}

fn is_rounding(function: Function) -> bool {
    matches!(function, Function::Floor | Function::Ceil | Function::Round)
}

pub(super) fn operands(chain: &Chain) -> impl Iterator<Item = (Operator, &Expr)> {
    let opening = if chain.is_additive() { Operator::Add } else { Operator::Multiply };
    std::iter::once((opening, &chain.first))
        .chain(chain.rest.iter().map(|(operator, right)| (*operator, right)))
}

/// Whether it would be a fraction where divisions are exact.
pub(super) fn is_fractional(expr: &Expr) -> bool {
    match expr {
        Expr::Chain(chain) => {
            operands(chain).any(|(operator, operand)| operator == Operator::Divide || is_fractional(operand))
        }
        Expr::Negate(operand) => is_fractional(operand),
        Expr::Power(power) => is_fractional(&power.base) || is_fractional(&power.exponent),
        Expr::Call(call) => !is_rounding(call.function) && call.arguments.iter().any(is_fractional),
        _ => false,
    }
}

/// Whether rounding each division surely gives the same as rounding the exact value.
pub(super) fn rounds_once(expr: &Expr, function: Function) -> bool {
    match expr {
        _ if !is_fractional(expr) => true,
        Expr::Chain(chain) if chain.is_additive() => {
            let mut fractions = operands(chain).filter(|(_, operand)| is_fractional(operand));
            // `round` takes a half away from 0, so a whole number must not move it across.
            let keeps_sign = function != Function::Round || never_negative(expr);
            matches!(
                (fractions.next(), fractions.next()),
                (Some((Operator::Add, only)), None) if keeps_sign && rounds_once(only, function)
            )
        }
        Expr::Chain(chain) => {
            let mut is_rounded = is_fractional(&chain.first);
            rounds_once(&chain.first, function)
                && chain.rest.iter().all(|(operator, right)| {
                    let divides = *operator == Operator::Divide;
                    // Rounding down twice, or up twice, is the same as doing it once.
                    let is_exact =
                        !is_rounded || (divides && function != Function::Round && never_negative(right));
                    is_rounded |= divides;
                    is_exact && !is_fractional(right)
                })
        }
        Expr::Call(call) if call.function != Function::Abs => {
            call.arguments.iter().all(|argument| rounds_once(argument, function))
        }
        _ => false,
    }
}

/// The same exact value as a dividend with no division, and a written divisor.
fn as_fraction(expr: &Expr) -> Option<(Expr, i64)> {
    match expr {
        _ if !is_fractional(expr) => Some((expr.clone(), 1)),
        Expr::Negate(operand) => {
            as_fraction(operand).map(|(dividend, divisor)| (Expr::Negate(Box::new(dividend)), divisor))
        }
        Expr::Chain(chain) if chain.is_additive() => {
            let terms = operands(chain).map(|(operator, term)| Some((operator, as_fraction(term)?)));
            let terms = terms.collect::<Option<Vec<_>>>()?;
            let common = terms.iter().try_fold(1_i64, |common, (_, (_, divisor))| {
                product(common / common.gcd(divisor), *divisor)
            })?;
            let mut terms =
                terms.into_iter().map(|(sign, (term, divisor))| (sign, times(term, common / divisor)));
            let (_, first) = terms.next()?;
            Some((terms.fold(first, |sum, (sign, term)| sum.binary(sign, term)), common))
        }
        Expr::Chain(chain) => chain.rest.iter().try_fold(
            as_fraction(&chain.first)?,
            |(dividend, divisor), (operator, right)| match (operator, as_fraction(right)?) {
                (Operator::Multiply, (above, below)) => {
                    Some((dividend.binary(Operator::Multiply, above), product(divisor, below)?))
                }
                (Operator::Divide, (Expr::Number(above @ 1..), below)) => {
                    Some((times(dividend, below), product(divisor, above)?))
                }
                _ => None,
            },
        ),
        _ => None,
    }
}

fn times(expr: Expr, factor: i64) -> Expr {
    match expr.written().and_then(|number| product(number, factor)) {
        Some(number) => Expr::Number(number),
        None if factor == 1 => expr,
        None => expr.binary(Operator::Multiply, Expr::Number(factor)),
    }
}

/// None if it is too large to be written.
fn product(left: i64, right: i64) -> Option<i64> {
    left.checked_mul(right).filter(|product| *product <= LARGEST_NUMBER)
}
