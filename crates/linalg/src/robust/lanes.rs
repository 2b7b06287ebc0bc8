//! A vectorised loop along several slices, with sums.

use crate::vectorized;
use std::array::from_fn;

const LANES: usize = 8;

/// Calls `entry(inputs, outputs)` at every position of slices of one length, and adds up what it returns.
#[inline(always)]
pub(super) fn along<const IN: usize, const OUT: usize, const SUMS: usize>(
    inputs: [&[f64]; IN],
    outputs: [&mut [f64]; OUT],
    entry: impl Fn([f64; IN], &mut [f64; OUT]) -> [f64; SUMS],
) -> [f64; SUMS] {
    let (sums, rest) = vectorized(
        #[inline(always)]
        move || {
            let (length, mut sums) = (inputs[0].len(), [[0.0; LANES]; SUMS]);
            for index in 0..length / LANES {
                if SUMS == 0 {
                    // With no sum to stop it, the compiler vectorises across chunks, by slow gathers.
                    std::hint::black_box(());
                }
                // The compiler sees that copies do not alias.
                let (mut read, mut written) = ([[0.0; LANES]; IN], [[0.0; LANES]; OUT]);
                for k in 0..IN {
                    read[k] = inputs[k].as_chunks().0[index];
                }
                for k in 0..OUT {
                    written[k] = outputs[k].as_chunks().0[index];
                }
                for lane in 0..LANES {
                    let mut values = from_fn(|k| written[k][lane]);
                    let terms = entry(from_fn(|k| read[k][lane]), &mut values);
                    for k in 0..OUT {
                        written[k][lane] = values[k];
                    }
                    for k in 0..SUMS {
                        sums[k][lane] += terms[k];
                    }
                }
                for k in 0..OUT {
                    outputs[k].as_chunks_mut().0[index] = written[k];
                }
            }
            let mut rest = [0.0; SUMS];
            for i in length / LANES * LANES..length {
                let mut values = from_fn(|k| outputs[k][i]);
                let terms = entry(from_fn(|k| inputs[k][i]), &mut values);
                for k in 0..OUT {
                    outputs[k][i] = values[k];
                }
                for k in 0..SUMS {
                    rest[k] += terms[k];
                }
            }
            (sums, rest)
        },
    );
    from_fn(|k| sums[k].iter().sum::<f64>() + rest[k])
}

/// The sums of `terms` over `values`.
#[inline(always)]
pub(super) fn sums<const N: usize>(values: &[f64], terms: impl Fn(f64) -> [f64; N]) -> [f64; N] {
    along(
        [values],
        [],
        #[inline(always)]
        move |[x], []| terms(x),
    )
}
