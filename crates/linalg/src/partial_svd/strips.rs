//! The products of an SVD's step, taken in one pass: a strip of rows at a time, while it is in cache.

use crate::threads::fold_evenly;
use crate::{Matrix, View, ViewMut, multiply_add_serial};
use rpca_dense::add_lower_gram_serial;

/// Makes the next rows of a tall matrix, or merely finds them.
pub(super) type Strip<'a> = Box<dyn FnOnce() -> View<'a> + Send + 'a>;

/// The rows in a strip of a tall matrix, or `None` if it is too small or too wide for strips to gain.
pub(super) fn height(rows: usize, cols: usize) -> Option<usize> {
    const CACHED_ENTRIES: usize = 1 << 20;
    // A strip of about 600 kB stays in the second-level cache. faer multiplies 48 rows at a time.
    let height = (80_000 / cols.max(1)).clamp(192, 1920) / 48 * 48;
    (rows * cols > CACHED_ENTRIES && height * cols <= CACHED_ENTRIES && rows >= 4 * height).then_some(height)
}

pub(super) fn of(a: View<'_>, height: usize) -> Vec<Strip<'_>> {
    let strip = move |first: usize| a.subrows(first, height.min(a.nrows() - first));
    (0..a.nrows()).step_by(height).map(|first| Box::new(move || strip(first)) as Strip).collect()
}

/// The lower triangle of aᵀa.
pub(super) fn lower_gram(strips: Vec<Strip>, cols: usize) -> Matrix {
    add_up(strips, (cols, cols), |sum, strip| add_lower_gram_serial(sum, strip()))
}

/// `image ← a·x`, where `image` has that shape already. Returns imageᵀa.
pub(super) fn there_and_back(strips: Vec<Strip>, height: usize, x: &Matrix, image: &mut Matrix) -> Matrix {
    let mut rest = Some(image.view_mut());
    let parts = std::iter::from_fn(|| {
        let rows = rest.take()?;
        let at = height.min(rows.nrows());
        let (part, others) = rows.split_at_row_mut(at);
        rest = Some(others);
        Some(part)
    });
    let jobs: Vec<(Strip, ViewMut)> = strips.into_iter().zip(parts).collect();
    add_up(jobs, (x.cols(), x.rows()), |sum, (strip, mut part)| {
        let strip = strip();
        multiply_add_serial(part.as_mut(), false, 1.0, strip, x.view());
        multiply_add_serial(sum.view_mut(), true, 1.0, part.as_ref().transpose(), strip);
    })
}

fn add_up<Job: Send>(jobs: Vec<Job>, shape: (usize, usize), add: impl Fn(&mut Matrix, Job) + Sync) -> Matrix {
    let mut sums = fold_evenly(jobs, || Matrix::zeros(shape.0, shape.1), add);
    let mut total = sums.pop().expect("a matrix has a strip");
    sums.iter().for_each(|sum| total.add(sum));
    total
}
