//! Iteratively reweighted least squares for a sum of distances, which GMS and REAPER share.

use crate::objective::Objective;
use rpca_linalg::recovery::Scatter;
use rpca_linalg::{Matrix, vector};

pub(crate) struct Reweighting<'a> {
    pub scatter: Scatter<'a>,
    /// dᵢ, which are all alike at first.
    distances: Vec<f64>,
    floor: f64,
    objective: Objective,
}

impl<'a> Reweighting<'a> {
    /// `delta` is a share of the root mean square length of a point.
    pub fn new(points: &'a Matrix, delta: f64) -> Self {
        let length = vector::norm(points.as_slice()) / (points.cols() as f64).sqrt();
        let distances = vec![length; points.cols()];
        Self {
            scatter: Scatter::new(points),
            distances,
            floor: delta * length,
            objective: Objective::default(),
        }
    }

    /// Σ xᵢxᵢᵀ/max(dᵢ, δ).
    pub fn covariance(&mut self) -> Matrix {
        self.scatter.divided_by(self.distances.iter().map(|distance| distance.max(self.floor)))
    }

    /// Takes new distances, and returns the share by which their sum has fallen.
    pub fn reweigh(&mut self, distances: Vec<f64>) -> f64 {
        self.distances = distances;
        self.objective.gain(self.distances.iter().sum())
    }
}
