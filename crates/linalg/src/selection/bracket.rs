//! Selection in one pass, after Floyd and Rivest: a sample brackets the answer, and few values lie between.

use crate::vectorized;
use rayon::prelude::*;

/// On fewer values than this, a sample saves nothing.
const SHORTEST: usize = 4096;
/// The half-width of the bracket, in deviations of the answer's place in the sample.
const MARGIN: f64 = 3.5;
const TASK_ENTRIES: usize = 1 << 17;
/// Multiples of this, the golden ratio's fraction, are spread evenly and keep in step with no period.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// Integers in the order of `f64::total_cmp`. The map is its own inverse.
#[inline(always)]
fn ordered(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// Number `index`, in rising order, of `map` of the values. `None` if they are few or the bracket misses.
pub(crate) fn select(values: &[f64], index: usize, map: impl Fn(f64) -> f64 + Sync) -> Option<f64> {
    if values.len() < SHORTEST {
        return None;
    }
    let key = |x: f64| ordered(map(x).to_bits() as i64);
    let size = (values.len() as f64).powf(2.0 / 3.0);
    let place = |k: u64| ((u128::from(k.wrapping_mul(GOLDEN)) * values.len() as u128) >> 64) as usize;
    let mut sample = Vec::from_iter((0..size as u64).map(|k| key(values[place(k)])));
    let share = index as f64 / values.len() as f64;
    let margin = MARGIN * (size * share * (1.0 - share)).sqrt() + 2.0;
    let [low, high] = [(-margin, i64::MIN), (margin, i64::MAX)].map(|(offset, end)| {
        let at = share * size + offset;
        if (0.0..sample.len() as f64).contains(&at) {
            *sample.select_nth_unstable(at as usize).1
        } else {
            end
        }
    });
    let (below, between): (Vec<usize>, Vec<Vec<i64>>) =
        values.par_chunks(TASK_ENTRIES).map(|part| sift(part, low, high, key)).unzip();
    let mut between = between.concat();
    let index = index.checked_sub(below.iter().sum()).filter(|&index| index < between.len())?;
    Some(f64::from_bits(ordered(*between.select_nth_unstable(index).1) as u64))
}

/// The number of keys under `low`, and the keys from `low` to `high`.
fn sift(values: &[f64], low: i64, high: i64, key: impl Fn(f64) -> i64) -> (usize, Vec<i64>) {
    vectorized(
        #[inline(always)]
        move || {
            let (mut below, mut between) = (0_usize, Vec::new());
            // A word of flags costs one missed branch, where a test of each value would cost many.
            for block in values.chunks(u64::BITS as usize) {
                let mut flags = 0_u64;
                for (bit, &x) in (0..u64::from(u64::BITS)).zip(block) {
                    let key = key(x);
                    below = below.wrapping_add(usize::from(key < low));
                    flags |= u64::from((low <= key) & (key <= high)) << bit;
                }
                while flags != 0 {
                    between.push(key(block[flags.trailing_zeros() as usize]));
                    flags &= flags - 1;
                }
            }
            (below, between)
        },
    )
}
