//! The tracking model of Narayanamurthy's thesis (Iowa State University; sections 2.6 and 3.7).
//!
//! The defaults are its main simulation.

mod bases;
mod frames;

use crate::source::{Generator, Layout, Source, check_rank};
use frames::Frames;
use rpca_core::{Error, Hints, Result};
use rpca_linalg::Random;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChangingSubspace {
    /// The length of a frame, n.
    #[schemars(range(min = 1))]
    pub rows: usize,
    /// The number of frames, d.
    #[schemars(range(min = 1))]
    pub cols: usize,
    /// The dimension of the subspace at any one time.
    #[schemars(range(min = 1))]
    pub rank: usize,
    /// Frames at the start with few outliers. They are left out of every score.
    pub training: usize,
    /// How many times the subspace changes.
    pub changes: usize,
    /// The number of frames before the first change.
    pub first_change: usize,
    /// The number of frames from one change to the next.
    #[schemars(range(min = 1))]
    pub change_every: usize,
    /// `rotation`: every direction turns a little. `one-direction`: the weakest turns. `sudden`: a new subspace.
    pub change: Change,
    /// The subspace error between the bases before and after a change that is not sudden.
    #[schemars(range(min = 0, max = 1))]
    pub change_size: f64,
    /// f. Coefficient i is uniform within ±√f·(1 − (i − 1)/2r), but the last within ±1. With
    /// `one-direction`, the last two are within ±1 and the rest within ±√f.
    #[schemars(range(min = 1))]
    pub condition_number: f64,
    /// `bernoulli`: outliers at random entries. `moving-object`: a block of rows that moves to and fro.
    pub support: Support,
    /// The chance of a Bernoulli outlier, or b₀, the share of a crossing for which the object rests.
    #[schemars(range(min = 0, max = 1))]
    pub outlier_fraction: f64,
    /// The share of the rows that the object covers.
    #[schemars(range(max = 1))]
    pub object_size: f64,
    /// `outlier_fraction` during training.
    #[schemars(range(min = 0, max = 1))]
    pub training_outlier_fraction: f64,
    /// `object_size` during training.
    #[schemars(range(max = 1))]
    pub training_object_size: f64,
    /// The smallest outlier, x_min. All are positive.
    pub outlier_min: f64,
    /// Outliers are uniform from x_min to this many times x_min.
    #[schemars(range(min = 1))]
    pub outlier_spread: f64,
    /// The deviation of Gaussian noise on every entry.
    #[schemars(range(min = 0))]
    pub noise: f64,
    /// The chance that an entry is missing.
    #[schemars(range(min = 0, max = 1))]
    pub missing_fraction: f64,
    /// The subspace error is taken over blocks of this many frames.
    #[schemars(range(min = 1))]
    pub block: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Rotation,
    OneDirection,
    Sudden,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Support {
    Bernoulli,
    MovingObject,
}

impl Default for ChangingSubspace {
    fn default() -> Self {
        Self {
            rows: 1000,
            cols: 12000,
            rank: 30,
            training: 100,
            changes: 2,
            first_change: 3000,
            change_every: 5000,
            change: Change::Rotation,
            change_size: 0.01,
            condition_number: 50.0,
            support: Support::Bernoulli,
            outlier_fraction: 0.3,
            object_size: 0.05,
            training_outlier_fraction: 0.01,
            training_object_size: 0.01,
            outlier_min: 10.0,
            outlier_spread: 2.0,
            noise: 0.0,
            missing_fraction: 0.0,
            block: 100,
        }
    }
}

impl Generator for ChangingSubspace {
    fn layout(&self) -> Result<Layout> {
        let Self { rows, cols, rank, training, .. } = *self;
        check_rank(rank, rows, cols)?;
        if training >= cols {
            return Err(Error::parameter(
                "training",
                format!("{training} training frames leave none of {cols} to score"),
            ));
        }
        let change_at =
            |index: usize| self.first_change.saturating_add(index.saturating_mul(self.change_every));
        if self.changes > 0 && change_at(self.changes - 1) >= cols {
            let last = change_at(self.changes - 1);
            let problem = format!(
                "the last change, at frame {last}, is past the {cols} frames; set `changes`, `first_change` and `change_every`"
            );
            return Err(Error::parameter("cols", problem));
        }
        let new_directions = if self.change == Change::OneDirection { 1 } else { rank };
        let total_rank = (rank + self.changes * new_directions).min(rows);
        if self.changes > 0 && total_rank == rows && self.change != Change::Sudden {
            return Err(Error::parameter(
                "rank",
                format!("{rows} rows leave a subspace of rank {rank} no room to change"),
            ));
        }
        let outlier_fraction = match self.support {
            Support::MovingObject if self.outlier_fraction > 0.0 => self.object_size,
            _ => self.outlier_fraction,
        };
        Ok(Layout {
            rows,
            cols,
            hints: Hints {
                rank: Some(rank),
                outlier_fraction: Some(outlier_fraction),
                noise: Some(self.noise),
                training: Some(training).filter(|&frames| frames > 0),
            },
            total_rank,
            changes: (0..self.changes).map(change_at).collect(),
            block: Some(self.block),
            has_missing: self.missing_fraction > 0.0,
            frame: None,
        })
    }

    fn source(&self, seed: u64) -> Result<Box<dyn Source>> {
        let changes = self.layout()?.changes;
        let mut random = Random::new(seed);
        let mut bases = vec![random.basis(self.rows, self.rank)?];
        for _ in &changes {
            bases.push(self.next_basis(&bases, &mut random)?);
        }
        Ok(Box::new(Frames { settings: self.clone(), changes, bases, frame: 0, random }))
    }
}
