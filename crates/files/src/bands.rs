//! An array in any layout, row by row, without a copy of the whole.

use ndarray::{ArrayD, ArrayViewD, Axis};
use rpca_core::Result;

/// A band of this many entries stays in cache between being gathered and being written.
const BAND_ENTRIES: usize = 1 << 15;
/// Rows that lie across memory are gathered at least a cache line at a time.
const FEWEST_ROWS: usize = 8;

/// Shows `visit` all the entries in C order, some whole rows at a time.
pub(crate) fn each_band(array: ArrayViewD<f64>, mut visit: impl FnMut(&[f64]) -> Result<()>) -> Result<()> {
    let row: usize = array.shape()[1..].iter().product();
    let mut gathered = ArrayD::zeros(vec![0]);
    for band in array.axis_chunks_iter(Axis(0), (BAND_ENTRIES / row.max(1)).max(FEWEST_ROWS)) {
        if let Some(entries) = band.as_slice() {
            visit(entries)?;
            continue;
        }
        if gathered.shape() != band.shape() {
            gathered = ArrayD::zeros(band.shape());
        }
        gathered.assign(&band);
        visit(gathered.as_slice().expect("a new array is in C order"))?;
    }
    Ok(())
}
