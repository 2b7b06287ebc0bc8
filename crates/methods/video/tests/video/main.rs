mod fits;
mod graphs;
mod methods;
mod solvers;
mod vision;

use rpca_core::{Answer, FrameShape, Hints, Problem, Registry, Result};
use rpca_linalg::{Matrix, Random};
use rpca_measures::Counts;
use serde_json::Value;
use std::f64::consts::TAU;

const SHAPE: FrameShape = FrameShape { height: 48, width: 64, channels: 1 };

fn solve(name: &str, params: Value, problem: &Problem) -> Result<Answer> {
    let mut registry = Registry::default();
    rpca_video::register(&mut registry);
    Ok(rpca_conformance::fixtures::solve(&registry, name, params, problem)?.0)
}

/// A synthetic clip: a bright square of side 10 over a background whose gain swings by a tenth.
struct Scene {
    shape: FrameShape,
    data: Matrix,
    /// 1 on the square, and 0 elsewhere.
    truth: Matrix,
}

impl Scene {
    /// `left(t)` is the square's first column, and `background(y, x, t)` is what lies behind it.
    fn new(left: impl Fn(usize) -> usize, mut background: impl FnMut(usize, usize, usize) -> f64) -> Self {
        let (width, mut random) = (SHAPE.width, Random::new(1));
        let truth = Matrix::from_fn(SHAPE.pixels(), 100, |i, t| {
            f64::from((24..34).contains(&(i / width)) && (i + width - left(t) % width) % width < 10)
        });
        let data = Matrix::from_fn(SHAPE.pixels(), 100, |i, t| {
            let behind = background(i / width, i % width, t) * (1.0 + 0.1 * (TAU * t as f64 / 50.0).sin());
            0.01 * random.normal() + if truth[(i, t)] > 0.0 { 0.9 } else { behind }
        });
        Self { shape: SHAPE, data, truth }
    }

    /// The square moves two pixels a frame over a background of independent pixels.
    fn plain() -> Self {
        let mut random = Random::new(2);
        let background = Matrix::from_fn(SHAPE.height, SHAPE.width, |_, _| random.uniform(0.2, 0.6));
        Self::new(|t| 2 * t, |y, x, _| background[(y, x)])
    }

    fn in_colour(&self) -> Self {
        let spread = |grey: &Matrix, tint: [f64; 3]| {
            Matrix::from_fn(3 * grey.rows(), grey.cols(), |i, t| tint[i % 3] * grey[(i / 3, t)])
        };
        let (data, truth) = (spread(&self.data, [1.0, 0.9, 0.8]), spread(&self.truth, [1.0; 3]));
        Self { shape: FrameShape { channels: 3, ..self.shape }, data, truth }
    }

    fn solve(&self, name: &str, params: Value) -> Answer {
        let mut problem = Problem::new(&self.data, Hints::with_rank(1)).unwrap();
        problem.frame = Some(self.shape);
        solve(name, params, &problem).unwrap()
    }

    /// Of the mask |S| > `threshold`.
    fn f1(&self, sparse: &Matrix, threshold: f64) -> f64 {
        let pairs = sparse.as_slice().iter().zip(self.truth.as_slice());
        let mut counts = Counts::default();
        counts.add(pairs.map(|(s, &truth)| (s.abs() > threshold, truth > 0.0)));
        counts.f1().unwrap_or(0.0)
    }
}

/// A smooth picture with slopes in every direction, from 0.2 to 0.6.
fn texture(y: f64, x: f64) -> f64 {
    0.4 + 0.1 * (x / 2.3 + y / 7.0).sin() + 0.1 * (y / 2.1 - x / 9.0).cos()
}

/// Where a shaking camera points at frame `t`, down and across.
fn shake(t: usize) -> [f64; 2] {
    [2.0 * (1.7 * t as f64).sin(), 1.5 * (2.9 * t as f64).cos()]
}

fn shaken_scene() -> Scene {
    Scene::new(|t| 2 * t, |y, x, t| texture(y as f64 + shake(t)[0], x as f64 + shake(t)[1]))
}
