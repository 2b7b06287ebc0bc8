//! The vectorised loop along several slices, which every fused pass is built on.
//!
//! It calls `entry(inputs, outputs)` at every position. The outputs arrive with their present values. Keep
//! `entry` to arithmetic and `if`s that pick a value, and mark it `#[inline(always)]`, so that it vectorises.

use crate::vectorized;
use std::array::from_fn;

pub(crate) const LANES: usize = 16;

/// Over slices of one length.
#[inline(always)]
pub fn each_entry<const IN: usize, const OUT: usize>(
    inputs: [&[f64]; IN],
    outputs: [&mut [f64]; OUT],
    entry: impl Fn([f64; IN], &mut [f64; OUT]),
) {
    let [] = along(
        inputs,
        outputs,
        #[inline(always)]
        move |inputs, outputs| {
            entry(inputs, outputs);
            []
        },
    );
}

/// [`each_entry`], which adds up what `entry` returns.
#[inline(always)]
pub(crate) fn along<const IN: usize, const OUT: usize, const SUMS: usize>(
    inputs: [&[f64]; IN],
    outputs: [&mut [f64]; OUT],
    entry: impl Fn([f64; IN], &mut [f64; OUT]) -> [f64; SUMS],
) -> [f64; SUMS] {
    along_with(
        [],
        inputs,
        outputs,
        #[inline(always)]
        |_| (),
        #[inline(always)]
        move |[], inputs, outputs| entry(inputs, outputs),
    )
}

/// The sums of `terms` over `values`.
#[inline(always)]
pub(crate) fn sums<const N: usize>(values: &[f64], terms: impl Fn(f64) -> [f64; N]) -> [f64; N] {
    along(
        [values],
        [],
        #[inline(always)]
        move |[x], []| terms(x),
    )
}

/// [`along`], which calls `ahead` with the position of each whole block, for it to prefetch. The inputs
/// come in two arrays, because a caller cannot lengthen one of generic length.
#[inline(always)]
pub(crate) fn along_with<const OWN: usize, const IN: usize, const OUT: usize, const SUMS: usize>(
    own: [&[f64]; OWN],
    inputs: [&[f64]; IN],
    mut outputs: [&mut [f64]; OUT],
    ahead: impl Fn(usize),
    entry: impl Fn([f64; OWN], [f64; IN], &mut [f64; OUT]) -> [f64; SUMS],
) -> [f64; SUMS] {
    let length = own.iter().chain(&inputs).next().map_or_else(|| outputs[0].len(), |first| first.len());
    let whole = length - length % LANES;
    let (sums, rest) = vectorized(
        #[inline(always)]
        move || {
            // If the tail added to a lane of the sums, the compiler would split the lanes unevenly.
            let (mut sums, mut rest) = ([[0.0; LANES]; SUMS], [[0.0; 1]; SUMS]);
            for first in (0..whole).step_by(LANES) {
                ahead(first);
                block(first, (&own, &inputs), &mut outputs, &mut sums, &entry);
            }
            for first in whole..length {
                block(first, (&own, &inputs), &mut outputs, &mut rest, &entry);
            }
            (sums, rest)
        },
    );
    from_fn(|k| total(&sums[k]) + rest[k][0])
}

#[inline(always)]
fn total(lanes: &[f64; LANES]) -> f64 {
    let [a, b, c, d] = from_fn(|i| (lanes[i] + lanes[i + 4]) + (lanes[i + 8] + lanes[i + 12]));
    (a + c) + (b + d)
}

/// Works on copies: a loop over the slices themselves, which might overlap for all that the compiler
/// knows, is not always vectorised.
#[inline(always)]
fn block<const WIDTH: usize, const OWN: usize, const IN: usize, const OUT: usize, const SUMS: usize>(
    first: usize,
    (own, inputs): (&[&[f64]; OWN], &[&[f64]; IN]),
    outputs: &mut [&mut [f64]; OUT],
    sums: &mut [[f64; WIDTH]; SUMS],
    entry: &impl Fn([f64; OWN], [f64; IN], &mut [f64; OUT]) -> [f64; SUMS],
) {
    let (mut led, mut read, mut written) = ([[0.0; WIDTH]; OWN], [[0.0; WIDTH]; IN], [[0.0; WIDTH]; OUT]);
    for k in 0..OWN {
        led[k].copy_from_slice(&own[k][first..first + WIDTH]);
    }
    for k in 0..IN {
        read[k].copy_from_slice(&inputs[k][first..first + WIDTH]);
    }
    for k in 0..OUT {
        written[k].copy_from_slice(&outputs[k][first..first + WIDTH]);
    }
    for i in 0..WIDTH {
        let mut values = from_fn(|k| written[k][i]);
        let terms = entry(from_fn(|k| led[k][i]), from_fn(|k| read[k][i]), &mut values);
        for k in 0..OUT {
            written[k][i] = values[k];
        }
        for k in 0..SUMS {
            sums[k][i] += terms[k];
        }
    }
    for k in 0..OUT {
        outputs[k][first..first + WIDTH].copy_from_slice(&written[k]);
    }
}
