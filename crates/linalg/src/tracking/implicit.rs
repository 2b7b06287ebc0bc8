//! Gradient descents that regularise by starting small and stopping early.

use super::each_entry;
use crate::{Eigen, Matrix, Result, clip, vector};
use std::f64::consts::{LN_2, LOG2_E};

/// `steps` of descent on ‖y − e‖² with e = a² − b², from a = b = `start`, in closed form.
///
/// It is a smooth hard threshold: e = y / (1 + (|y|/start²)·exp(−2·rate·steps·|y|)).
pub fn hadamard_threshold(values: &mut [f64], start: f64, rate: f64, steps: f64) {
    let (speed, offset) = (2.0 * rate * steps, -2.0 * start.ln());
    each_entry(
        [],
        [values],
        #[inline(always)]
        |[], [y]| *y /= 1.0 + y.abs() * exp(offset - speed * y.abs()),
    );
}

/// eˣ to twelve digits, in a form that vectorises. `x` is limited to ±300, far from subnormal results.
#[inline(always)]
fn exp(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves it in the last bits with an exponent's bias.
    const ROUNDER: f64 = (3_u64 << 51) as f64 + 1023.0;
    let x = clip(x, 300.0);
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    (1.0 + rest * growth::<10>(rest)) * f64::from_bits(rounded.to_bits() << 52)
}

/// (eˣ − 1)/x by the first `TERMS` terms of its series.
#[inline(always)]
pub(super) fn growth<const TERMS: usize>(x: f64) -> f64 {
    let weights = const {
        let (mut weights, mut k) = ([1.0; TERMS], 1);
        while k < TERMS {
            weights[k] = weights[k - 1] / (k + 1) as f64;
            k += 1;
        }
        weights
    };
    let mut sum = weights[TERMS - 1];
    for k in (0..TERMS - 1).rev() {
        sum = sum * x + weights[k];
    }
    sum
}

/// Heavy-ball descent on ½‖y − Lc‖², for a fixed number of steps from c = start·1.
///
/// The steps are linear, so along each eigenvector of LᵀL they are one 3 × 3 matrix raised to a power.
/// Where they would blow up, it gives what smaller steps would reach: the least-squares answer.
pub struct HeavyBall {
    vectors: Matrix,
    /// For each eigenvector: what is left of the start, and the factor on Lᵀy.
    responses: Vec<(f64, f64)>,
}

impl HeavyBall {
    pub fn new(gram: &Matrix, start: f64, rate: f64, momentum: f64, steps: u64) -> Result<Self> {
        let Eigen { values, vectors, .. } = Eigen::new(gram.view())?;
        let response = |(&value, vector): (&f64, &[f64])| {
            let pull = rate * value.max(0.0);
            if pull >= 2.0 * (1.0 + momentum) {
                return (0.0, 1.0 / value);
            }
            // The matrix acts on (c, v, Lᵀy).
            let [c, _, _] =
                power([[1.0 - pull, momentum, rate], [-pull, momentum, rate], [0.0, 0.0, 1.0]], steps);
            (c[0] * start * vector.iter().sum::<f64>(), c[2])
        };
        let responses = values.iter().zip(vectors.columns()).map(response).collect();
        Ok(Self { vectors, responses })
    }

    /// Replaces Lᵀy by c.
    pub fn solve(&self, right: &mut [f64]) {
        let along = self.vectors.columns().zip(&self.responses);
        let along: Vec<f64> = along.map(|(v, (rest, gain))| rest + gain * vector::dot(v, right)).collect();
        vector::apply(right, &self.vectors, &along);
    }
}

type Square = [[f64; 3]; 3];

fn power(mut base: Square, mut exponent: u64) -> Square {
    let times = |a: Square, b: Square| {
        let row = |a: [f64; 3]| {
            let entry = |j: usize| a[0] * b[0][j] + a[1] * b[1][j] + a[2] * b[2][j];
            [entry(0), entry(1), entry(2)]
        };
        [row(a[0]), row(a[1]), row(a[2])]
    };
    let mut result = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    while exponent > 0 {
        if exponent % 2 == 1 {
            result = times(result, base);
        }
        (base, exponent) = (times(base, base), exponent / 2);
    }
    result
}
