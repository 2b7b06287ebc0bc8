//! Projected compressive sensing. With Ψ = I − P̂P̂ᵀ:
//!
//! ```text
//! x = argmin ‖x‖₁ with ‖Ψ(m − x)‖ ≤ ξ     T̂ = {i : |xᵢ| > ω}     ℓ̂ = m, but on T̂ the fit to the rest
//! ```
//!
//! A missing entry costs nothing in the ℓ₁ norm, and belongs to T̂.

use rpca_core::Result;
use rpca_linalg::tracking::{
    L1Settings, ProjectedL1, RowFit, each_entry, each_masked, mark, or_zero, split_off,
};
use rpca_linalg::{Matrix, clip, vector};

/// How outliers are told from the rest.
#[derive(Clone, Copy)]
pub(crate) struct Thresholds {
    /// ω. None: the root mean square of each sample, but at least `support_floor`.
    pub support: Option<f64>,
    pub support_floor: f64,
    /// ξ. None: ‖Ψℓ̂‖ of the sample before.
    pub radius: Option<f64>,
    /// The ℓ₁ step sees entries clipped to this. Its answer depends on the signs of outliers, and not on
    /// their sizes, which could swamp single precision.
    pub ceiling: f64,
    pub tolerance: f64,
    pub max_passes: usize,
}

pub(crate) struct Sensing {
    /// T̂ of the latest sample.
    pub support: Vec<bool>,
    /// T̂ of the sample before that, where the support is predicted.
    earlier: Option<Vec<bool>>,
    /// None where there are no outliers to look for.
    thresholds: Option<Thresholds>,
    fit: RowFit,
    l1: ProjectedL1,
    projected: Vec<f64>,
    weights: Vec<f64>,
    /// ‖Ψℓ̂‖ of the latest sample.
    pub misfit: f64,
}

impl Sensing {
    pub fn new(basis: Matrix, thresholds: Option<Thresholds>) -> Self {
        let rows = basis.rows();
        Self {
            support: vec![false; rows],
            earlier: None,
            thresholds,
            l1: ProjectedL1::new(&basis),
            fit: RowFit::new(basis),
            projected: vec![0.0; rows],
            weights: vec![1.0; rows],
            misfit: 0.0,
        }
    }

    /// From now on, outliers are cheaper where the last sample had them.
    pub fn predict_support(&mut self) {
        self.earlier = Some(self.support.clone());
    }

    pub fn basis(&self) -> &Matrix {
        self.fit.basis()
    }

    /// `latest` is ℓ̂ of the latest sample.
    pub fn set_basis(&mut self, basis: Matrix, latest: &[f64]) {
        (self.l1, self.fit) = (ProjectedL1::new(&basis), RowFit::new(basis));
        self.projected.copy_from_slice(latest);
        self.project();
        self.misfit = vector::norm(&self.projected);
    }

    fn project(&mut self) {
        let basis = self.fit.basis();
        split_off(&mut self.projected, basis, &mut vec![0.0; basis.cols()]);
    }

    /// Finds T̂, and writes ℓ̂.
    pub fn recover(&mut self, sample: &[f64], low_rank: &mut [f64]) -> Result<()> {
        match self.thresholds {
            Some(thresholds) => self.find_support(sample, thresholds)?,
            None => {
                self.support.fill(false);
                fit_outside(&mut self.fit, sample, &mut self.support)?;
            }
        }
        fill(low_rank, sample, &self.support, &self.fit.prediction);
        self.misfit = vector::distance(low_rank, &self.fit.prediction);
        Ok(())
    }

    /// Leaves the fit to the rows outside the support in `self.fit`.
    fn find_support(&mut self, sample: &[f64], thresholds: Thresholds) -> Result<()> {
        let Thresholds { ceiling, tolerance, max_passes, .. } = thresholds;
        each_entry([sample], [&mut self.projected, &mut self.weights], |[m], [y, weight]| {
            (*y, *weight) = (clip(or_zero(m), ceiling), if m.is_nan() { 0.0 } else { 1.0 });
        });
        let root_mean_square = vector::norm(&self.projected) / (sample.len() as f64).sqrt();
        let threshold = thresholds.support.unwrap_or(root_mean_square.max(thresholds.support_floor));
        let radius = thresholds.radius.unwrap_or(self.misfit);
        self.project();
        let predicted = self.discount_predicted();
        let Self { support, fit, l1, projected, weights, .. } = self;
        // The search may end once the fit outside the support finds that same support.
        let confirm = |l1: &ProjectedL1| {
            l1.write_support(support);
            predicted.is_none()
                && fit_outside(fit, sample, support).is_ok()
                && !mark(support, sample, &fit.prediction, threshold)
        };
        if l1.solve(projected, weights, L1Settings { radius, threshold, tolerance, max_passes }, confirm) {
            return Ok(());
        }
        match predicted {
            Some(count) => self.add_and_delete(sample, count, threshold)?,
            None => l1.write_support(support),
        }
        fit_outside(&mut self.fit, sample, &mut self.support)
    }

    /// If the last two supports overlap by half, lowers the weights on the last, and returns its size.
    fn discount_predicted(&mut self) -> Option<usize> {
        let earlier = self.earlier.as_mut()?;
        let count = |rows: &[bool]| rows.iter().filter(|&&inside| inside).count();
        let shared = earlier.iter().zip(&self.support).filter(|&(&a, &b)| a & b).count();
        let (before, last) = (count(earlier), count(&self.support));
        earlier.copy_from_slice(&self.support);
        if shared == 0 || 2 * shared < before {
            return None;
        }
        let discount = ((before - shared) as f64 / last as f64).min(1.0);
        let weights = self.weights.iter_mut().zip(&self.support);
        weights.filter(|(_, inside)| **inside).for_each(|(weight, _)| *weight *= discount);
        Some(last)
    }

    /// Fits without the largest entries of x, and keeps those that the fit shows to be outliers.
    fn add_and_delete(&mut self, sample: &[f64], predicted: usize, threshold: f64) -> Result<()> {
        let count = (predicted * 7 / 5).min(sample.len() * 3 / 5);
        self.projected.iter_mut().enumerate().for_each(|(row, size)| *size = self.l1.magnitude(row));
        let cut = *self.projected.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1;
        // Otherwise a support that suddenly grew would take many samples to be found.
        let cut = cut.min(threshold);
        self.support.iter_mut().enumerate().for_each(|(row, inside)| *inside = self.l1.magnitude(row) > cut);
        fit_outside(&mut self.fit, sample, &mut self.support)?;
        for ((inside, m), l) in self.support.iter_mut().zip(sample).zip(&self.fit.prediction) {
            *inside &= (m - l).abs() > threshold;
        }
        Ok(())
    }
}

/// Adds the missing entries to the support, and fits the rest.
fn fit_outside(fit: &mut RowFit, sample: &[f64], support: &mut [bool]) -> Result<()> {
    support.iter_mut().zip(sample).for_each(|(inside, m)| *inside |= m.is_nan());
    Ok(fit.fit(sample, support)?)
}

/// `low_rank ←` the prediction on the support, and the sample elsewhere.
pub(super) fn fill(low_rank: &mut [f64], sample: &[f64], support: &[bool], prediction: &[f64]) {
    each_masked(low_rank, support, [sample, prediction], |inside, m, fitted| if inside { fitted } else { m });
}
