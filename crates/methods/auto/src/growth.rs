//! One step of expectation-maximisation for the variance of each row and each column.

use rpca_linalg::robust::{LineSums, Outer, Side};
use rpca_linalg::{vector, vectorized};

/// A line with a smaller share of clean entries has too small a variance, which is multiplied by `RESCUE`.
const LEAST_CLEAN: f64 = 0.25;
const RESCUE: f64 = 16.0;

pub struct Growth {
    /// The factor by which the common variance grows.
    pub common: f64,
    /// The factor by which each line's grows besides.
    pub lines: Outer,
}

impl Growth {
    /// Each line is pulled from its `spread` towards the `usual` one, as if by `pull` entries.
    pub fn new(sums: LineSums, [observed, spread, usual]: [&Outer; 3], pull: f64) -> Self {
        let LineSums { clean, energy: mut lines } = sums;
        let total = |lines: &Outer| vector::norm_l1(&lines.rows).max(1e-9);
        let (common, share) = (total(&lines) / total(&clean), total(&clean) / total(observed));
        let least_clean = LEAST_CLEAN.min(share / 2.0);
        for side in Side::BOTH {
            let (counts, spreads) =
                (clean[side].iter().zip(&observed[side]), spread[side].iter().zip(&usual[side]));
            // Each line's energy is replaced by its growth.
            let lines = lines[side].iter_mut().zip(counts.zip(spreads));
            vectorized(
                #[inline(always)]
                move || {
                    for (energy, ((&clean, &observed), (spread, usual))) in lines {
                        let pull = pull.min(observed).max(1.0);
                        let growth = (*energy / common + pull * usual / spread) / (clean + pull);
                        *energy = if clean < least_clean * observed { RESCUE } else { growth };
                    }
                },
            );
        }
        Self { common, lines }
    }
}
