//! Vectorised passes over a sample with marked or missing entries.

use crate::vectorized;

/// `out ← entry(mask, a, b)` at every position.
#[inline(always)]
pub fn each_masked(
    out: &mut [f64],
    mask: &[bool],
    [a, b]: [&[f64]; 2],
    entry: impl Fn(bool, f64, f64) -> f64,
) {
    vectorized(
        #[inline(always)]
        move || {
            for ((out, &inside), (&a, &b)) in out.iter_mut().zip(mask).zip(a.iter().zip(b)) {
                *out = entry(inside, a, b);
            }
        },
    );
}

/// Marks the entries of a sample that are missing, or further than `cut` from its fit.
///
/// Returns whether any mark changed.
pub fn mark(marks: &mut [bool], sample: &[f64], fit: &[f64], cut: f64) -> bool {
    vectorized(
        #[inline(always)]
        move || {
            let mut changed = false;
            for (mark, (m, l)) in marks.iter_mut().zip(sample.iter().zip(fit)) {
                let fits = (m - l).abs() <= cut;
                changed |= std::mem::replace(mark, !fits) == fits;
            }
            changed
        },
    )
}

/// `x`, or zero where it is missing.
#[inline(always)]
pub fn or_zero(x: f64) -> f64 {
    if x.is_nan() { 0.0 } else { x }
}
