//! Residuals as a mixture: Gaussian where an entry is clean, and flat where it is an outlier.

use crate::entrywise::sums;
use crate::statistics::{MAD_TO_DEVIATION, quantile};

/// No residual of more variances than this is clean.
pub(super) const BEYOND: f64 = 1e3;
const ROUNDS: usize = 6;
/// The half-width of the flat part, in deviations. Only its density near the Gaussian part matters, so
/// residuals beyond the upper limit count as on it.
const WIDTHS: (f64, f64) = (3.0, 30.0);
const OUTLIER_SHARES: (f64, f64) = (1e-3, 0.8);

#[derive(Clone, Copy, Debug)]
pub struct Mixture {
    /// Of the clean residuals.
    pub variance: f64,
    pub outlier_share: f64,
    /// The odds that a residual of zero is an outlier.
    pub odds: f64,
}

/// The chance that an entry is clean, given its squared residual in variances; 0 for NaN.
///
/// (1 + x/32)¹⁶ stands for exp(x/2): it vectorises, and its tail forgives a variance that is a little low.
#[inline(always)]
pub fn clean_chance(squared: f64, odds: f64) -> f64 {
    let base = 1.0 + squared * (1.0 / 32.0);
    let fourth = (base * base) * (base * base);
    let chance = 1.0 / (1.0 + odds * ((fourth * fourth) * (fourth * fourth)));
    if squared < BEYOND { chance } else { 0.0 }
}

/// The derivative of r·[`clean_chance`] by r, given the chance.
#[inline(always)]
pub(super) fn clean_slope(squared: f64, chance: f64) -> f64 {
    let squared = squared.min(BEYOND);
    chance - chance * (1.0 - chance) * squared / (1.0 + squared * (1.0 / 32.0))
}

impl Mixture {
    /// Fits squared residuals by expectation-maximisation, from a guess of the outlier share. May reorder them.
    pub fn fit(squares: &mut [f64], outlier_share: f64, least_variance: f64) -> Self {
        let clean_median = quantile(squares, (1.0 - outlier_share) / 2.0);
        let variance = (clean_median * MAD_TO_DEVIATION.powi(2)).max(least_variance);
        let first = Self { variance, outlier_share, odds: 0.1 };
        (0..ROUNDS).fold(first, |mixture, _| mixture.refined(squares, least_variance))
    }

    fn refined(self, squares: &[f64], least_variance: f64) -> Self {
        let precision = 1.0 / self.variance;
        let [clean, energy, roots] = sums(
            squares,
            #[inline(always)]
            |square| {
                let x = square * precision;
                let (w, x) = (clean_chance(x, self.odds), x.min(WIDTHS.1 * WIDTHS.1));
                [w, w * x, (1.0 - w) * x.sqrt().sqrt()]
            },
        );
        let outliers = squares.len() as f64 - clean;
        let variance = (self.variance * energy / clean).max(least_variance);
        let outlier_share = (outliers / squares.len() as f64).clamp(OUTLIER_SHARES.0, OUTLIER_SHARES.1);
        // The mean of √|r| over a flat density of half-width A is ⅔√A.
        let width = ((1.5 * roots / outliers).powi(2) * (self.variance / variance).sqrt()).max(WIDTHS.0);
        let odds = outlier_share / (1.0 - outlier_share) * std::f64::consts::FRAC_PI_2.sqrt() / width;
        Self { variance, outlier_share, odds }
    }
}
