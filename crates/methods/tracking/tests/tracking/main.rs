mod descents;
mod family;
mod gradient;
mod kernels;
mod online_pca;
mod rank_one;
mod video;

use rpca_core::{Context, Estimate, Feed, FrameShape, Hints, Method, Registry, Result, Stream};
use rpca_data::Instance;
use rpca_linalg::{Matrix, Random, multiply};
use rpca_measures::{RelativeError, subspace_error};
use serde_json::Value;

/// All that a tracker said about a stream.
struct Run {
    low_rank: Matrix,
    sparse: Matrix,
    /// The basis at the second sample, and at every tenth.
    bases: Vec<Matrix>,
    changes: Vec<usize>,
    /// The most samples that were waiting for an answer at once.
    delay: usize,
}

impl Run {
    fn new(
        name: &str,
        params: Value,
        data: &Matrix,
        hints: Hints,
        frame: Option<FrameShape>,
    ) -> Result<Self> {
        let mut registry = Registry::default();
        rpca_tracking::register(&mut registry);
        let solver = registry.solver(name, params.as_object().unwrap())?;
        let Method::Track(method) = &solver.method else { panic!("{name} is not a tracker") };
        let stream = Stream { dimension: data.rows(), length: Some(data.cols()), frame, hints };
        let (mut feed, mut context) = (Feed::new(method.as_ref(), stream)?, Context::new(1));
        let [low_rank, sparse] = [(); 2].map(|()| Matrix::zeros(data.rows(), 0));
        let mut run = Self { low_rank, sparse, bases: Vec::new(), changes: Vec::new(), delay: 0 };
        for (index, sample) in data.columns().enumerate() {
            feed.push(sample, &mut |estimate| run.record(estimate), &mut context)?;
            run.delay = run.delay.max(index + 1 - run.low_rank.cols());
        }
        feed.finish(&mut |estimate| run.record(estimate), &mut context)?;
        assert_eq!(run.low_rank.shape(), data.shape());
        Ok(Self { changes: context.changes, ..run })
    }

    /// With every hint granted.
    fn on(name: &str, params: Value, instance: &Instance) -> Self {
        Self::new(name, params, &instance.data, instance.layout.hints, None).unwrap()
    }

    fn record(&mut self, estimate: Estimate) {
        self.low_rank.push_col(estimate.low_rank);
        self.sparse.push_col(estimate.sparse);
        if self.low_rank.cols() == 2 || self.low_rank.cols().is_multiple_of(10) {
            self.bases.push(estimate.basis.clone());
        }
    }

    /// The basis of sample number `sample`: two, or a multiple of ten.
    fn basis(&self, sample: usize) -> &Matrix {
        &self.bases[sample / 10]
    }

    fn subspace_error(&self, sample: usize, truth: &Matrix) -> f64 {
        subspace_error(self.basis(sample), truth).unwrap()
    }

    /// The error of L, leaving out the first `skipped` samples.
    fn error(&self, truth: &Matrix, skipped: usize) -> f64 {
        let mut error = RelativeError::default();
        self.low_rank.columns().zip(truth.columns()).skip(skipped).for_each(|(l, truth)| error.add(l, truth));
        error.value().unwrap()
    }
}

/// `basis` times standard normal coefficients, and that with a share of its entries moved by up to `size`.
fn corrupted(basis: &Matrix, cols: usize, share: f64, size: f64, random: &mut Random) -> (Matrix, Matrix) {
    let low_rank = multiply(basis.view(), random.normal_matrix(basis.cols(), cols).view());
    let mut data = low_rank.clone();
    for entry in data.as_mut_slice() {
        if random.chance(share) {
            *entry += random.uniform(-size, size);
        }
    }
    (low_rank, data)
}
