//! min Σ wᵢ|xᵢ| subject to ‖y − Ψx‖ ≤ ξ, where Ψ = I − PPᵀ and y = Ψy, by ADMM:
//!
//! ```text
//! e = Ψ(x − u) − y    t = x − e·max(0, 1 − ξ/‖e‖)    x ← soft(t, κw)    u ← t − x
//! ```
//!
//! Only the support of x is wanted, so this works in single precision. The basis is cut into tiles of
//! rows, and a pass reads each tile once for both of its products.

use crate::{Matrix, vector, vectorized};

const LANES: usize = 16;
const GROUPS: usize = 4;
const TILE: usize = GROUPS * LANES;
/// κ starts at the size of y and falls by this a pass, so that huge outliers take few passes.
const COOLING: f32 = 0.7;
/// The last κ, as a share of the support threshold.
const FINAL_STEP: f64 = 0.2;

type Lanes = [f32; LANES];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile([Lanes; GROUPS]);

impl Tile {
    /// Zero beyond the values.
    #[inline(always)]
    fn scaled(values: &[f64], scale: f64) -> Self {
        let mut tile = Self::default();
        tile.0.as_flattened_mut().iter_mut().zip(values).for_each(|(x, value)| *x = (scale * value) as f32);
        tile
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    y: Tile,
    weight: Tile,
    x: Tile,
    u: Tile,
}

#[derive(Clone, Copy, Debug)]
pub struct L1Settings {
    /// ξ.
    pub radius: f64,
    /// The support is where |x| exceeds this.
    pub threshold: f64,
    /// Stop when a pass moves x and u by less than this share of ‖y‖.
    pub tolerance: f64,
    pub max_passes: usize,
}

pub struct ProjectedL1 {
    /// For each tile of rows, one tile a column.
    basis: Vec<Tile>,
    states: Vec<State>,
    /// Pᵀ(x − u − y), and the sums that become the next one.
    coefficients: Vec<f32>,
    sums: Vec<Lanes>,
    /// The state is in units of this, which keeps it in the range of single precision.
    unit: f64,
    threshold: f32,
}

impl ProjectedL1 {
    pub fn new(basis: &Matrix) -> Self {
        let ((rows, rank), tiles) = (basis.shape(), basis.rows().div_ceil(TILE));
        let mut tiled = Vec::with_capacity(tiles * rank);
        for first in (0..rows).step_by(TILE) {
            tiled.extend(basis.columns().map(|column| Tile::scaled(&column[first..], 1.0)));
        }
        Self {
            basis: tiled,
            states: vec![State::default(); tiles],
            coefficients: vec![0.0; rank],
            sums: vec![[0.0; LANES]; rank],
            unit: 0.0,
            threshold: 0.0,
        }
    }

    /// Whenever a pass leaves the support as it was, `confirm` may end the search by returning true,
    /// which is then returned.
    pub fn solve(
        &mut self,
        y: &[f64],
        weights: &[f64],
        settings: L1Settings,
        mut confirm: impl FnMut(&Self) -> bool,
    ) -> bool {
        let (length, root) = (vector::norm(y), (y.len() as f64).sqrt());
        if length <= settings.radius {
            self.states.iter_mut().for_each(|state| state.x = Tile::default());
            return false;
        }
        self.unit = length / root;
        let inverse = 1.0 / self.unit;
        vectorized(
            #[inline(always)]
            || {
                for ((state, y), weights) in
                    self.states.iter_mut().zip(y.chunks(TILE)).zip(weights.chunks(TILE))
                {
                    (state.y, state.weight) = (Tile::scaled(y, inverse), Tile::scaled(weights, 1.0));
                    (state.x, state.u) = Default::default();
                }
            },
        );
        self.coefficients.fill(0.0);
        self.threshold = (settings.threshold * inverse) as f32;
        let radius = (settings.radius * inverse) as f32;
        let last_step = (FINAL_STEP * settings.threshold * inverse).clamp(1e-4, 1.0) as f32;
        let (mut step, mut misfit, mut is_new) = (1.0, root as f32, true);
        for _ in 0..settings.max_passes {
            let next_step = last_step.max(COOLING * step);
            let shrink = if misfit > radius { 1.0 - radius / misfit } else { 0.0 };
            let [squares, moved, flips] = vectorized(
                #[inline(always)]
                || self.pass(shrink, step, next_step / step),
            );
            misfit = (squares - self.coefficients.iter().map(|c| c * c).sum::<f32>()).max(0.0).sqrt();
            if flips == 0.0 && is_new && confirm(self) {
                return true;
            }
            if f64::from(moved.sqrt()) <= settings.tolerance * root {
                break;
            }
            (step, is_new) = (next_step, flips > 0.0);
        }
        false
    }

    /// |x| in this row.
    pub fn magnitude(&self, row: usize) -> f64 {
        self.unit * f64::from(self.states[row / TILE].x.0.as_flattened()[row % TILE].abs())
    }

    pub fn write_support(&self, support: &mut [bool]) {
        let threshold = self.threshold;
        vectorized(
            #[inline(always)]
            move || {
                for (support, state) in support.chunks_mut(TILE).zip(&self.states) {
                    let entries = support.iter_mut().zip(state.x.0.as_flattened());
                    entries.for_each(|(inside, x)| *inside = x.abs() > threshold);
                }
            },
        );
    }

    /// Returns ‖x − u − y‖², the squared move, and how many rows entered or left the support.
    #[inline(always)]
    fn pass(&mut self, shrink: f32, step: f32, cooling: f32) -> [f32; 3] {
        let (rank, threshold) = (self.coefficients.len(), self.threshold);
        let (mut squares, mut moved, mut flips) = ([0.0; TILE], [0.0; TILE], [0.0; TILE]);
        self.sums.fill([0.0; LANES]);
        for (index, state) in self.states.iter_mut().enumerate() {
            let columns = &self.basis[index * rank..][..rank];
            let mut work = [0.0_f32; TILE];
            for (column, &coefficient) in columns.iter().zip(&self.coefficients) {
                let column = column.0.as_flattened();
                for i in 0..TILE {
                    work[i] += coefficient * column[i];
                }
            }
            let (y, weight) = (state.y.0.as_flattened(), state.weight.0.as_flattened());
            let (x, u) = (state.x.0.as_flattened_mut(), state.u.0.as_flattened_mut());
            for i in 0..TILE {
                let t = x[i] - shrink * (x[i] - u[i] - y[i] - work[i]);
                let bound = step * weight[i];
                let below = if t > bound { bound } else { t };
                let dual = if below < -bound { -bound } else { below };
                let primal = t - dual;
                moved[i] += (primal - x[i]) * (primal - x[i]) + (dual - u[i]) * (dual - u[i]);
                flips[i] += if (primal.abs() > threshold) != (x[i].abs() > threshold) { 1.0 } else { 0.0 };
                (x[i], u[i]) = (primal, cooling * dual);
                work[i] = primal - cooling * dual - y[i];
                squares[i] += work[i] * work[i];
            }
            add_products(&mut self.sums, columns, &work);
        }
        self.coefficients.iter_mut().zip(&self.sums).for_each(|(c, sum)| *c = sum.iter().sum());
        [squares.iter().sum(), moved.iter().sum(), flips.iter().sum()]
    }
}

#[inline(always)]
fn add_products(sums: &mut [Lanes], columns: &[Tile], work: &[f32; TILE]) {
    for (sum, Tile([a, b, c, d])) in sums.iter_mut().zip(columns) {
        let mut lanes = *sum;
        for i in 0..LANES {
            lanes[i] += (a[i] * work[i] + b[i] * work[LANES + i])
                + (c[i] * work[2 * LANES + i] + d[i] * work[3 * LANES + i]);
        }
        // Keeps the compiler from vectorising across the columns, by gathers.
        *std::hint::black_box(sum) = lanes;
    }
}
