//! Neighbour graphs over the frames and over the pixels of a clip, and their Laplacians.

use rayon::prelude::*;
use rpca_core::FrameShape;
use rpca_linalg::{Matrix, gram, vectorized};

/// A pixel's neighbours are sought this far in each direction, which keeps the cost linear.
const RADIUS: usize = 1;
const CODING_SWEEPS: usize = 10;
/// So many rows take their products at every lag together, while they are in the cache.
const BAND: usize = 2048;

/// Points known by their inner products.
pub trait Points: Sync {
    fn count(&self) -> usize;

    /// The points among which the neighbours of `point` are sought.
    fn candidates(&self, point: usize) -> Vec<usize>;

    /// For a point and a candidate, or two candidates of one point.
    fn product(&self, a: usize, b: usize) -> f64;

    /// The `count` nearest candidates, each with its squared distance.
    fn nearest(&self, point: usize, count: usize) -> Vec<(usize, f64)> {
        let own = self.product(point, point);
        let distance = |other| (own + self.product(other, other) - 2.0 * self.product(point, other)).max(0.0);
        let others = self.candidates(point).into_iter().filter(|&other| other != point);
        let mut nearest: Vec<_> = others.map(|other| (other, distance(other))).collect();
        nearest.sort_by(|a, b| a.1.total_cmp(&b.1));
        nearest.truncate(count);
        nearest
    }
}

/// The columns of a clip.
pub struct Frames(Matrix);

impl Frames {
    pub fn new(clip: &Matrix) -> Self {
        Self(gram(clip.view()))
    }
}

impl Points for Frames {
    fn count(&self) -> usize {
        self.0.rows()
    }

    fn candidates(&self, _: usize) -> Vec<usize> {
        (0..self.count()).collect()
    }

    fn product(&self, a: usize, b: usize) -> f64 {
        self.0[(a, b)]
    }
}

/// The rows of a clip: each channel of each pixel, over time.
pub struct Pixels {
    shape: FrameShape,
    /// The distances, in rows of the clip and in order, at which products are kept.
    lags: Vec<usize>,
    /// For each band of rows, and each lag in turn, the band's products.
    products: Vec<f64>,
}

impl Pixels {
    pub fn new(clip: &Matrix, shape: FrameShape) -> Self {
        let reach = 2 * RADIUS;
        let lag =
            |down: usize, across: usize| (down * shape.width + across).saturating_sub(reach) * shape.channels;
        let mut lags: Vec<_> =
            (0..=reach).flat_map(|down| (0..=2 * reach).map(move |x| lag(down, x))).collect();
        lags.retain(|&lag| lag < clip.rows());
        lags.sort_unstable();
        lags.dedup();
        let mut products = vec![0.0; clip.rows().next_multiple_of(BAND) * lags.len()];
        products.par_chunks_mut(BAND * lags.len()).enumerate().for_each(|(band, sums)| {
            vectorized(
                #[inline(always)]
                || {
                    for frame in clip.columns().map(|frame| &frame[band * BAND..]) {
                        for (sums, &lag) in sums.chunks_exact_mut(BAND).zip(&lags) {
                            let pairs = frame.iter().zip(frame.get(lag..).unwrap_or_default());
                            sums.iter_mut().zip(pairs).for_each(|(sum, (a, b))| *sum += a * b);
                        }
                    }
                },
            );
        });
        Self { shape, lags, products }
    }
}

impl Points for Pixels {
    fn count(&self) -> usize {
        self.shape.entries()
    }

    fn candidates(&self, point: usize) -> Vec<usize> {
        let FrameShape { height, width, channels } = self.shape;
        let around = |at: usize, size: usize| at.saturating_sub(RADIUS)..size.min(at + RADIUS + 1);
        let (pixel, channel) = (point / channels, point % channels);
        let row = |y| around(pixel % width, width).map(move |x| (y * width + x) * channels + channel);
        around(pixel / width, height).flat_map(row).collect()
    }

    fn product(&self, a: usize, b: usize) -> f64 {
        let (row, lag) = (a.min(b), self.lags.binary_search(&a.abs_diff(b)).expect("the points are near"));
        self.products[(row / BAND * self.lags.len() + lag) * BAND + row % BAND]
    }
}

/// A Laplacian D − W. Each weight is divided by the larger degree of its two ends, which puts the
/// spectrum in [0, 2] and, unlike the usual D^(−1/2) scaling, leaves a constant signal unpenalised.
pub struct Laplacian {
    edges: Vec<(u32, u32, f64)>,
}

impl Laplacian {
    /// Joins each point to its `count` nearest, with Gaussian weights.
    pub fn of_neighbours(points: &impl Points, count: usize) -> Self {
        Self::new(points, count, |_, nearest| vec![1.0; nearest.len()])
    }

    /// Joins each point to those of its `count` nearest that code it sparsely: the Gaussian weights are
    /// multiplied by the c ≥ 0 that minimises ½‖x − Xc‖² + `sparsity`·‖x‖²·‖c‖₁.
    pub fn of_sparse_codes(points: &impl Points, count: usize, sparsity: f64) -> Self {
        Self::new(points, count, |point, nearest| {
            let size = nearest.len();
            let products = Matrix::from_fn(size, size, |a, b| points.product(nearest[a].0, nearest[b].0));
            let price = sparsity * points.product(point, point);
            let mut pulls: Vec<_> =
                nearest.iter().map(|near| points.product(point, near.0) - price).collect();
            let mut code = vec![0.0; size];
            for k in (0..CODING_SWEEPS).flat_map(|_| 0..size).filter(|&k| products[(k, k)] > 0.0) {
                let change = (pulls[k] / products[(k, k)]).max(-code[k]);
                code[k] += change;
                pulls.iter_mut().zip(products.col(k)).for_each(|(pull, product)| *pull -= change * product);
            }
            code
        })
    }

    fn new(
        points: &impl Points,
        count: usize,
        affinities: impl Fn(usize, &[(usize, f64)]) -> Vec<f64> + Sync,
    ) -> Self {
        let links = |point: usize| {
            let nearest = points.nearest(point, count);
            let affinities = affinities(point, &nearest);
            nearest.into_iter().zip(affinities).map(move |((other, distance), w)| (point, other, distance, w))
        };
        let links: Vec<_> = (0..points.count()).into_par_iter().flat_map_iter(links).collect();
        let spread = links.iter().map(|link| link.2).sum::<f64>() / links.len() as f64;
        let (mut degrees, mut edges) = (vec![0.0; points.count()], Vec::new());
        for (a, b, distance, affinity) in links {
            let weight = affinity * (-distance / spread.max(f64::MIN_POSITIVE)).exp();
            if weight > 0.0 {
                degrees[a] += weight;
                degrees[b] += weight;
                edges.push((a.min(b) as u32, a.max(b) as u32, weight));
            }
        }
        edges.sort_by_key(|edge| (edge.0, edge.1));
        let merged = edges.chunk_by(|x, y| (x.0, x.1) == (y.0, y.1)).map(|twins| {
            let (a, b, _) = twins[0];
            (
                a,
                b,
                twins.iter().map(|edge| edge.2).sum::<f64>() / degrees[a as usize].max(degrees[b as usize]),
            )
        });
        Self { edges: merged.collect() }
    }

    /// `x ← (keep·I − scale·Φ)·x`.
    pub fn smooth(&self, x: &mut Matrix, keep: f64, scale: f64) {
        const LANES: usize = 8;
        let rows = x.rows();
        // Columns go side by side, so that one pass over the edges serves several.
        x.as_mut_slice().par_chunks_mut(LANES * rows).for_each(|block| {
            let mut before = vec![[0.0; LANES]; rows];
            for (lane, column) in block.chunks(rows).enumerate() {
                before.iter_mut().zip(column).for_each(|(row, x)| row[lane] = *x);
            }
            let mut rough = vec![[0.0; LANES]; rows];
            vectorized(
                #[inline(always)]
                || {
                    for &(a, b, weight) in &self.edges {
                        let (a, b) = (a as usize, b as usize);
                        let flux: [f64; LANES] =
                            std::array::from_fn(|k| weight * (before[a][k] - before[b][k]));
                        rough[a] = std::array::from_fn(|k| rough[a][k] + flux[k]);
                        rough[b] = std::array::from_fn(|k| rough[b][k] - flux[k]);
                    }
                },
            );
            for (lane, column) in block.chunks_mut(rows).enumerate() {
                column.iter_mut().zip(&rough).for_each(|(x, row)| *x = keep * *x - scale * row[lane]);
            }
        });
    }
}
