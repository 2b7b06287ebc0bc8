//! A matrix whose row i is gᵢ²·Vᵢ, and gradient descent on both factors.

use super::each_entry;
use super::implicit::growth;
use crate::{Matrix, vector, vectorized};

const LANES: usize = 32;
/// The most that a stride changes a factor, as a share of its size.
const STRIDE: f64 = 0.05;
/// The most time constants in a stride.
const DECAYS: f64 = 2.0;
/// A row is left once its misfit has fallen to this share.
const FITTED: f64 = 1e-5;
/// A misfit under this share of the entry can fall no further.
const ROUNDING: f64 = 1e-14;
const MAX_STRIDES: usize = 200;

type Lanes = [f64; LANES];

pub struct GroupedRows {
    /// gᵢ².
    pub gains: Vec<f64>,
    pub directions: Matrix,
}

impl GroupedRows {
    pub fn write(&self, product: &mut Matrix) {
        product.reshape(self.directions.rows(), self.directions.cols());
        for (out, column) in product.columns_mut().zip(self.directions.columns()) {
            each_entry([&self.gains, column], [out], |[gain, v], [l]| *l = gain * v);
        }
    }

    /// Descent on ‖y − Lc‖² for a `time` of rate × steps: with q = Vᵢ·c and δ = yᵢ − gᵢ²q, each step is
    /// gᵢ ← gᵢ + rate·δgᵢq, then Vᵢ ← Vᵢ + rate·δgᵢ²c. `y` is overwritten.
    ///
    /// It follows the limit of small steps, in strides that suit each row. So the work does not grow with
    /// the number of steps, and it is stable where they would overshoot.
    pub fn descend(&mut self, y: &mut [f64], c: &[f64], time: f64) {
        let (mut along, energy) = (vec![0.0; y.len()], vector::dot(c, c));
        vector::apply(&mut along, &self.directions, c);
        for ((y, h), q) in y.chunks_mut(LANES).zip(self.gains.chunks_mut(LANES)).zip(along.chunks(LANES)) {
            let lanes = |x: &[f64]| {
                let mut padded = [0.0; LANES];
                padded[..x.len()].copy_from_slice(x);
                padded
            };
            let (gains, moves) = vectorized(
                #[inline(always)]
                || descend_lanes([lanes(y), lanes(h), lanes(q)], energy, time),
            );
            h.copy_from_slice(&gains[..h.len()]);
            y.copy_from_slice(&moves[..h.len()]);
        }
        vector::add_outer(&mut self.directions, 1.0, y, c);
    }
}

/// Returns h = g², and the multiple m of c that each row of V gains.
///
/// In the limit dq = ‖c‖²dm and dh = 2q·dm, which leaves one equation, dm/dt = hδ. A stride solves its
/// linearisation exactly.
#[inline(always)]
fn descend_lanes([y, mut h, mut q]: [Lanes; 3], energy: f64, time: f64) -> (Lanes, Lanes) {
    let (mut left, mut moves) = ([time; LANES], [0.0; LANES]);
    let close: Lanes = std::array::from_fn(|i| FITTED * (y[i] - h[i] * q[i]).abs() + ROUNDING * y[i].abs());
    for _ in 0..MAX_STRIDES {
        for i in 0..LANES {
            let misfit = y[i] - h[i] * q[i];
            let slope = 2.0 * q[i] * misfit - h[i] * (2.0 * q[i] * q[i] + h[i] * energy);
            let change = misfit.abs() * (q[i].abs() + (h[i] * energy).sqrt()) * (1.0 / STRIDE);
            let decay = slope.abs() * (1.0 / DECAYS);
            let longest = 1.0 / if change > decay { change } else { decay };
            let step = if longest < left[i] { longest } else { left[i] };
            let gain = step * h[i] * misfit * growth::<8>(step * slope);
            h[i] += gain * (2.0 * q[i] + gain * energy);
            (q[i], moves[i]) = (q[i] + gain * energy, moves[i] + gain);
            left[i] = if misfit.abs() > close[i] { left[i] - step } else { 0.0 };
        }
        if vector::max_abs(&left) == 0.0 {
            break;
        }
    }
    (h, moves)
}
