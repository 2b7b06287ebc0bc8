//! The eigenpairs of a diagonal matrix plus a term of rank one, in O(r²).
//!
//! The eigenvalues of diag(d) + zzᵀ are the roots of 1 + Σ zᵢ²/(dᵢ − λ), one above each pole dⱼ. A root is
//! held as its distance from the nearer pole, and z is then recomputed from the roots (Gu and Eisenstat,
//! 1994), which keeps the vectors orthogonal however close the roots lie.

use crate::{Eigen, Error, Result, vector, vectorized};

const LANES: usize = 8;
/// Most roots take under six steps, and a nearly double one gains a bit a step.
const MAX_STEPS: usize = 200;
const EPSILON: f64 = f64::EPSILON;

type Lanes = [f64; LANES];

/// `eigen ←` those of diag(`diagonal`) + weight·zzᵀ.
///
/// The diagonal falls, and goes on with zeros if it is short. Neither it nor the weight is negative.
pub fn rank_one_eigen(eigen: &mut Eigen, diagonal: &[f64], weight: f64, z: &[f64]) -> Result<()> {
    let size = z.len();
    let unit = (diagonal.first().unwrap_or(&0.0) + weight * vector::dot(z, z)).abs() + f64::MIN_POSITIVE;
    if !unit.is_finite() {
        return Err(Error::NotFinite);
    }
    // Changes of the size of rounding part equal poles, and leave none without weight.
    let mut weights: Vec<f64> = z.iter().map(|z| (weight * z * z / unit).max(EPSILON * EPSILON)).collect();
    let (mut poles, mut least) = (vec![0.0; size], 0.0);
    for (i, pole) in poles.iter_mut().enumerate().rev() {
        *pole = diagonal.get(i).map_or(0.0, |d| d / unit).max(least);
        least = *pole + EPSILON * (4.0 * *pole + EPSILON);
    }
    eigen.values.clear();
    eigen.vectors.reshape(size, size);
    vectorized(
        #[inline(always)]
        || {
            for first in (0..size).step_by(LANES) {
                let (origins, offsets) = roots(&poles, &weights, first).ok_or(Error::NoConvergence)?;
                for (j, (origin, offset)) in (first..size).zip(origins.into_iter().zip(offsets)) {
                    eigen.values.push(unit * (origin + offset));
                    let gaps = eigen.vectors.col_mut(j).iter_mut().zip(&poles);
                    gaps.for_each(|(gap, pole)| *gap = offset - (pole - origin));
                }
            }
            // Column j now holds λⱼ − dᵢ, and zᵢ² = Πⱼ (λⱼ − dᵢ) / Π_{j≠i} (dⱼ − dᵢ).
            weights.fill(1.0);
            for (gaps, own) in eigen.vectors.columns().zip(&poles) {
                for ((weight, gap), pole) in weights.iter_mut().zip(gaps).zip(&poles) {
                    *weight *= gap / if pole == own { 1.0 } else { own - pole };
                }
            }
            weights.iter_mut().zip(z).for_each(|(weight, &z)| *weight = weight.sqrt().copysign(z));
            for column in eigen.vectors.columns_mut() {
                column.iter_mut().zip(&weights).for_each(|(x, z)| *x = z / *x);
                vector::normalize(column);
            }
            Ok(())
        },
    )
}

/// The roots from number `first` on, each as a pole and an offset from it.
///
/// A step replaces the terms on each side of the root by a constant and the nearest pole, to match their
/// value and slope, and solves the quadratic that is left.
#[inline(always)]
fn roots(poles: &[f64], weights: &[f64], first: usize) -> Option<(Lanes, Lanes)> {
    // The far end of each root's interval, from its origin. The largest root has no pole there.
    let [mut lower, mut upper, mut end, mut offset] = [[0.0; LANES]; 4];
    for i in 0..LANES {
        let j = (first + i).min(poles.len() - 1);
        lower[i] = poles[j];
        end[i] = if j == 0 { 4.0 * weights.iter().sum::<f64>() } else { poles[j - 1] - poles[j] };
        (upper[i], offset[i]) = (poles[j.saturating_sub(1)], 0.5 * end[i]);
    }
    let mut origin = lower;
    for step in 0..MAX_STEPS {
        let [mut value, mut size, mut below, mut above] =
            [[1.0; LANES], [1.0; LANES], [0.0; LANES], [0.0; LANES]];
        for (&pole, &weight) in poles.iter().zip(weights) {
            for i in 0..LANES {
                let inverse = 1.0 / ((pole - origin[i]) - offset[i]);
                let (term, slope) = (weight * inverse, weight * inverse * inverse);
                (value[i], size[i]) = (value[i] + term, size[i] + term.abs());
                below[i] += if inverse < 0.0 { slope } else { 0.0 };
                above[i] += if inverse < 0.0 { 0.0 } else { slope };
            }
        }
        let mut open = [0.0; LANES];
        for i in 0..LANES {
            // The sign at the middle shows which pole is nearer.
            let turn = (step == 0) & (value[i] < 0.0);
            (origin[i], offset[i], end[i]) =
                if turn { (upper[i], -offset[i], -end[i]) } else { (origin[i], offset[i], end[i]) };
            let (near, far) = if end[i] > 0.0 { (below[i], above[i]) } else { (above[i], below[i]) };
            let (x, rest) = (offset[i], end[i] - offset[i]);
            // The model is constant − near/x + far/(end − x).
            let (constant, near, far) = (value[i] + near * x - far * rest, near * x * x, far * rest * rest);
            let (sum, difference) = (constant * end[i] + near + far, constant * end[i] - near + far);
            let root = (difference * difference + 4.0 * near * far).sqrt();
            let (top, bottom) =
                if sum > 0.0 { (2.0 * near * end[i], sum + root) } else { (sum - root, 2.0 * constant) };
            let is_open = value[i].abs() > (8 + poles.len()) as f64 * EPSILON * size[i];
            (offset[i], open[i]) = if is_open { (top / bottom, 1.0) } else { (x, 0.0) };
        }
        if open == [0.0; LANES] {
            return Some((origin, offset));
        }
    }
    None
}
