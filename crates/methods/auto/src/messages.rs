//! P and Z, which the two models pass to each other. They take turns in one matrix.

use crate::residuals::Residuals;
use rpca_linalg::robust::{Outer, rescale_and_add, step_towards};
use rpca_linalg::{Factors, Matrix};

pub struct Messages {
    /// The whitened Z after [`Self::step`], and otherwise P.
    pub matrix: Matrix,
    /// The last P during a damped update, and otherwise free for any use. It starts empty.
    pub spare: Matrix,
    whitening: Outer,
    share: f64,
}

impl Messages {
    /// A constant P.
    pub fn new((rows, cols): (usize, usize), offset: f64) -> Self {
        let matrix = Matrix::from_fn(rows, cols, |_, _| offset);
        Self { matrix, spare: Matrix::default(), whitening: Outer::default(), share: 1.0 }
    }

    /// Turns P into Z, whose squared norm it returns. The next P takes this `share` of its update.
    pub fn step(&mut self, data: &Matrix, residuals: &Residuals, share: f64) -> f64 {
        (self.whitening, self.share) = (residuals.whitening(), share);
        let scales = [&residuals.precision(), &residuals.step, &self.whitening];
        let earlier = (share < 1.0).then_some(&mut self.spare);
        step_towards(data, &mut self.matrix, earlier, scales, residuals.influence)
    }

    /// Turns Z into P = Z − (Z − L)/`free`, or without that into L. Takes the whitening out of both.
    pub fn predict(&mut self, low_rank: &mut Factors, free: Option<&Outer>) {
        let undo = self.whitening.map(f64::recip);
        let of_z = undo.clone().scaled(self.share);
        let of_rest = free.map_or_else(|| of_z.clone(), |free| of_z.clone().zip(free, |x, free| x / free));
        let mut scaled = low_rank.clone();
        of_rest.multiply(&mut scaled);
        let kept = (self.share < 1.0).then_some((1.0 - self.share, &self.spare));
        rescale_and_add(&mut self.matrix, [&of_z, &of_rest], &scaled, kept);
        undo.multiply(low_rank);
    }
}
