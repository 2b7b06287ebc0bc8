//! The magnitude that separates the largest entries of a slice from the rest.

use super::bracket;
use crate::vectorized;

/// A vectorised count costs about a thirtieth of a selection.
const MAX_COUNTS: usize = 20;
/// Magnitudes are searched by their bits, which are close to a logarithm. This many make a doubling.
const OCTAVE: f64 = (1_u64 << 52) as f64;
/// How far the cutoff of a normal sample moves for each unit of the share that lies above it.
const OCTAVES_PER_SHARE: f64 = 3.0;
/// A slice longer than this does not stay in the cache, so it is read once and not counted again and again.
const LONG: usize = 1 << 17;

/// How many of `values` exceed `cutoff` in magnitude.
fn count_above(values: &[f64], cutoff: f64) -> usize {
    vectorized(
        #[inline(always)]
        || values.iter().fold(0_usize, |count, x| count.wrapping_add(usize::from(x.abs() > cutoff))),
    )
}

/// A cutoff that exactly the `count` largest magnitudes exceed; fewer, if the last ties with the next.
///
/// A `guess` near the answer saves time, and never changes which entries exceed it. Pass 0 for none.
pub fn cutoff(values: &[f64], count: usize, guess: f64, scratch: &mut Vec<f64>) -> f64 {
    if count == 0 {
        return f64::INFINITY;
    }
    if count >= values.len() {
        return 0.0;
    }
    if values.len() > LONG
        && let Some(found) = bracket::select(values, values.len() - 1 - count, f64::abs)
    {
        return found;
    }
    // The nearest trials that were too low and too high: their bits, and by how many entries.
    let (mut low, mut high) = (None, None);
    let mut gain = OCTAVES_PER_SHARE * OCTAVE / values.len() as f64;
    let mut trial = guess;
    for _ in 0..MAX_COUNTS {
        if !(trial > 0.0 && trial.is_finite()) {
            break;
        }
        let (bits, excess) = (trial.to_bits() as i64, count_above(values, trial) as i64 - count as i64);
        if excess == 0 {
            return trial;
        }
        *(if excess > 0 { &mut low } else { &mut high }) = Some((bits, excess as f64));
        let (from, step) = match (low, high) {
            (Some((low, over)), Some((high, under))) => {
                (low, (high - low) as f64 * (over / (over - under)).clamp(0.05, 0.95))
            }
            _ => (bits, gain * excess as f64),
        };
        trial = f64::from_bits(from.saturating_add(step as i64) as u64);
        gain *= 2.0;
    }
    let [(floor, _), (ceiling, under)] = [(low, 0.0), (high, f64::INFINITY)].map(|(trial, end)| {
        trial.map_or((end, -(count as f64)), |(bits, by)| (f64::from_bits(bits as u64), by))
    });
    scratch.clear();
    scratch.extend(values.iter().map(|x| x.abs()).filter(|&x| floor <= x && x <= ceiling));
    // Only NaN, which no comparison counts, can leave too few.
    match scratch.len().checked_sub(1 + -under as usize) {
        Some(index) => *scratch.select_nth_unstable_by_key(index, |x| x.to_bits()).1,
        None => 0.0,
    }
}
