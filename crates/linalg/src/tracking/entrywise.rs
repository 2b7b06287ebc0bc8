//! Vectorised passes over a sample.

use crate::vectorized;
use std::array::from_fn;

/// Calls `entry(inputs, outputs)` at every position. The outputs arrive with their present values.
///
/// Keep `entry` to arithmetic and `if`s that pick a value, so that it vectorises.
#[inline(always)]
pub fn each_entry<const IN: usize, const OUT: usize>(
    inputs: [&[f64]; IN],
    mut outputs: [&mut [f64]; OUT],
    entry: impl Fn([f64; IN], &mut [f64; OUT]),
) {
    const LANES: usize = 16;
    let length = outputs[0].len();
    let whole = length - length % LANES;
    vectorized(
        #[inline(always)]
        || {
            for first in (0..whole).step_by(LANES) {
                block::<LANES, IN, OUT>(first, &inputs, &mut outputs, &entry);
            }
            for first in whole..length {
                block::<1, IN, OUT>(first, &inputs, &mut outputs, &entry);
            }
        },
    );
}

/// Works on copies: a loop over the slices themselves, which might overlap for all that the compiler
/// knows, is not vectorised.
#[inline(always)]
fn block<const LANES: usize, const IN: usize, const OUT: usize>(
    first: usize,
    inputs: &[&[f64]; IN],
    outputs: &mut [&mut [f64]; OUT],
    entry: &impl Fn([f64; IN], &mut [f64; OUT]),
) {
    let (mut read, mut written) = ([[0.0; LANES]; IN], [[0.0; LANES]; OUT]);
    for k in 0..IN {
        read[k].copy_from_slice(&inputs[k][first..first + LANES]);
    }
    for k in 0..OUT {
        written[k].copy_from_slice(&outputs[k][first..first + LANES]);
    }
    for i in 0..LANES {
        let mut values = from_fn(|k| written[k][i]);
        entry(from_fn(|k| read[k][i]), &mut values);
        for k in 0..OUT {
            written[k][i] = values[k];
        }
    }
    for k in 0..OUT {
        outputs[k][first..first + LANES].copy_from_slice(&written[k]);
    }
}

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
