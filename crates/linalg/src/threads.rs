//! Sharing work among threads, and the buffers that each keeps.

use crate::{Factors, Matrix, multiply_add_serial, sweep};
use rayon::prelude::*;

/// Makes the buffers that kernels keep for each thread, which spares the first trial their time and memory.
pub fn prepare_threads() {
    rayon::broadcast(|_| {
        let square = Matrix::zeros(128, 128);
        multiply_add_serial(square.clone().view_mut(), false, 1.0, square.t(), square.view());
        rpca_dense::add_lower_gram_serial(&mut square.clone(), square.view());
        sweep(&Factors::zero(128, 128), [&square], [], |_, _, _| []);
    });
}

/// One state for each thread, which takes a fixed run of the jobs, so that the rounding is always the same.
pub(crate) fn fold_evenly<Job: Send, State: Send>(
    jobs: Vec<Job>,
    start: impl Fn() -> State + Sync + Send,
    add: impl Fn(&mut State, Job) + Sync,
) -> Vec<State> {
    let each = jobs.len().div_ceil(rayon::current_num_threads()).max(1);
    let fold = |mut state, job| {
        add(&mut state, job);
        state
    };
    jobs.into_par_iter().fold_chunks(each, start, fold).collect()
}
