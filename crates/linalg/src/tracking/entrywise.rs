//! Vectorised passes over a sample.

use crate::vectorized;

/// Calls `entry(inputs, outputs)` at every position. The outputs arrive with their present values.
///
/// Keep `entry` to arithmetic and `if`s that pick a value, so that it vectorises.
#[inline(always)]
pub fn each_entry<const IN: usize, const OUT: usize>(
    inputs: [&[f64]; IN],
    outputs: [&mut [f64]; OUT],
    entry: impl Fn([f64; IN], &mut [f64; OUT]),
) {
    let length = outputs[0].len();
    vectorized(
        #[inline(always)]
        || {
            let (mut inputs, mut outputs) = (inputs, outputs);
            for input in &mut inputs {
                *input = &input[..length];
            }
            for output in &mut outputs {
                *output = &mut std::mem::take(output)[..length];
            }
            for i in 0..length {
                let mut values = std::array::from_fn(|k| outputs[k][i]);
                entry(std::array::from_fn(|k| inputs[k][i]), &mut values);
                for (output, value) in outputs.iter_mut().zip(values) {
                    output[i] = value;
                }
            }
        },
    );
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
        || {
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
        || {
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
