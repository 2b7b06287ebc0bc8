//! min ½‖m − Ua − s‖² + ½λ₁‖a‖² + λ₂‖s‖₁ over a and s, on the entries of m that are not NaN.
//!
//! Alternating s = soft(m − Ua, λ₂) and a = (UᵀU + λ₁I)⁻¹Uᵀ(m − s) is a preconditioned gradient step
//! on Huber's loss, so momentum reaches the same minimum in fewer passes. No entry pulls by more
//! than λ₂, so a distant start would creep: the threshold comes down to λ₂ as the fit settles.

use super::{Dictionary, each_entry, or_zero};
use crate::{Result, clip, soft, vector};

#[derive(Clone, Copy, Debug)]
pub struct Huber {
    /// λ₁.
    pub ridge: f64,
    /// λ₂.
    pub threshold: f64,
    /// Stop when a pass changes a by less than this share of its length.
    pub tolerance: f64,
    pub max_passes: usize,
    /// Momentum and the falling threshold. Without them, the passes are the plain alternation from s = 0.
    pub momentum: bool,
}

impl Huber {
    /// Returns a, and writes Ua and s.
    pub fn fit(
        &self,
        dictionary: &Dictionary,
        sample: &[f64],
        low_rank: &mut [f64],
        sparse: &mut [f64],
    ) -> Result<Vec<f64>> {
        let Self { ridge, threshold, .. } = *self;
        let (atoms, factor) = (&dictionary.atoms, dictionary.factor(ridge)?);
        let [mut point, mut ahead, mut slope, mut step] = [(); 4].map(|()| vec![0.0; atoms.cols()]);
        let (mut streak, mut bound) = (0.0, f64::INFINITY);
        for pass in 0..self.max_passes {
            vector::apply(low_rank, atoms, &ahead);
            each_entry([sample, low_rank], [sparse], |[m, l], [pull]| *pull = clip(or_zero(m - l), bound));
            vector::apply_transposed(&mut slope, atoms, sparse);
            vector::add_scaled(&mut slope, -ridge, &ahead);
            let uphill: f64 = slope.iter().zip(ahead.iter().zip(&point)).map(|(g, (y, x))| g * (x - y)).sum();
            step.copy_from_slice(&slope);
            factor.solve(&mut step);
            streak = if self.momentum && pass > 0 && uphill <= 0.0 { streak + 1.0 } else { 0.0 };
            for ((point, ahead), step) in point.iter_mut().zip(&mut ahead).zip(&step) {
                let next = *ahead + step;
                (*ahead, *point) = (next + streak / (streak + 3.0) * (next - *point), next);
            }
            if bound == threshold && vector::norm(&step) <= self.tolerance * vector::norm(&point) {
                break;
            }
            // The root mean square of the step in Ua.
            let moved = (vector::dot(&slope, &step) / sample.len() as f64).sqrt();
            bound = if self.momentum { (2.0 * moved).min(0.5 * bound).max(threshold) } else { threshold };
        }
        vector::apply(low_rank, atoms, &point);
        each_entry([sample, low_rank], [sparse], |[m, l], [s]| *s = soft(or_zero(m - l), threshold));
        Ok(point)
    }
}
