//! Snapshots of a flow, one a column: a stand-in wake, salt-and-pepper corruption, and POD and DMD.

use rpca_core::{FrameShape, Result};
use rpca_linalg::{Matrix, Random, Svd, eigenvalues, leading_svd, multiply};
use rpca_measures::subspace_error;
use std::f64::consts::TAU;

const ALONG: usize = 48;
const ACROSS: usize = 24;
pub const WAKE_SHAPE: (usize, usize) = (2 * ALONG * ACROSS, 150);
/// How the u of the stand-in is laid out as a picture.
pub const WAKE_PICTURE: FrameShape = FrameShape { height: ACROSS, width: ALONG, channels: 1 };
/// The stand-in's snapshots in one period of shedding.
pub const PERIOD: f64 = 30.0;
/// A singular value under this share of the largest is rounding.
const NEGLIGIBLE: f64 = 1e-10;

/// Synthetic: a mean deficit and four travelling harmonics, u above v. It has rank 9 and is exactly periodic.
pub fn wake() -> Matrix {
    Matrix::from_fn(WAKE_SHAPE.0, WAKE_SHAPE.1, |row, time| {
        let (is_u, point) = (row < ALONG * ACROSS, row % (ALONG * ACROSS));
        let x = 8.0 * (point % ALONG) as f64 / (ALONG - 1) as f64;
        let y = 4.0 * (point / ALONG) as f64 / (ACROSS - 1) as f64 - 2.0;
        let bell = (-y * y).exp();
        let harmonic = |j: i32| {
            let (size, phase) =
                (0.5 * 0.4_f64.powi(j - 1), f64::from(j) * (1.5 * x - TAU * time as f64 / PERIOD));
            let (profile, slope) = if j % 2 == 1 { (1.0, -2.0 * y) } else { (y, 1.0 - 2.0 * y * y) };
            size * bell * if is_u { slope * phase.cos() / f64::from(j) } else { 1.5 * profile * phase.sin() }
        };
        (1..=4).map(harmonic).sum::<f64>() + if is_u { 1.0 - 0.5 * bell } else { 0.0 }
    })
}

/// Each grid point of each snapshot is hit with probability `chance`. All its `components` are then
/// replaced by +A, or all by −A, where A is `deviations` standard deviations of the first component.
pub fn corrupt(clean: &Matrix, components: usize, chance: f64, deviations: f64, seed: u64) -> Matrix {
    let points = clean.rows() / components;
    let first = || clean.columns().flat_map(|snapshot| &snapshot[..points]);
    let count = (points * clean.cols()) as f64;
    let mean = first().sum::<f64>() / count;
    let size = deviations * (first().map(|u| (u - mean).powi(2)).sum::<f64>() / count).sqrt();
    let (mut corrupted, mut random) = (clean.clone(), Random::new(seed));
    for snapshot in corrupted.columns_mut() {
        for point in 0..points {
            if random.chance(chance) {
                let value = size * random.sign();
                snapshot[point..].iter_mut().step_by(points).for_each(|entry| *entry = value);
            }
        }
    }
    corrupted
}

/// The leading modes of a flow; fewer than were asked for where its rank is lower.
pub struct Modes {
    /// POD: the leading left singular vectors.
    pub pod: Matrix,
    /// DMD: the eigenvalues of the best linear map from each snapshot to the next, as (real, imaginary).
    pub dmd: Vec<(f64, f64)>,
    pub nuclear_norm: f64,
}

impl Modes {
    /// There must be two snapshots or more.
    pub fn of(snapshots: &Matrix, count: usize) -> Result<Self> {
        let leading = |mut svd: Svd| {
            svd.truncate(svd.values.iter().take(count).filter(|&&s| s > NEGLIGIBLE * svd.values[0]).count());
            svd
        };
        let (whole, last) = (Svd::new(snapshots.view())?, snapshots.cols() - 1);
        // The snapshots in their own singular basis: the same eigenvalues, from a far smaller matrix.
        let reduced = multiply(whole.u.t(), snapshots.view());
        let Svd { u, values, mut v } = leading(leading_svd(reduced.col_range(0..last), count)?);
        v.scale_cols(|k| 1.0 / values[k]);
        let map = multiply(multiply(u.t(), reduced.col_range(1..last + 1)).view(), v.view());
        let dmd = if values.is_empty() { Vec::new() } else { eigenvalues(map.view())? };
        Ok(Self { nuclear_norm: whole.values.iter().sum(), pod: leading(whole).u, dmd })
    }

    /// The sine of the largest angle from the clean POD subspace; modes come in pairs that may mix.
    pub fn pod_score(&self, clean: &Self) -> Result<f64> {
        Ok(subspace_error(&self.pod, &clean.pod)?)
    }

    /// The largest distance of an eigenvalue from the unit circle.
    pub fn radial_score(&self) -> Option<f64> {
        self.dmd.iter().map(|(re, im)| (re.hypot(*im) - 1.0).abs()).reduce(f64::max)
    }

    /// The largest distance from a clean eigenvalue to the nearest of these.
    pub fn match_score(&self, clean: &Self) -> Option<f64> {
        let nearest =
            |(x, y): &(f64, f64)| self.dmd.iter().map(|(re, im)| (re - x).hypot(im - y)).reduce(f64::min);
        clean.dmd.iter().filter_map(nearest).reduce(f64::max)
    }
}
