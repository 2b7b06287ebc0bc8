//! Footage as one matrix.

use crate::{Footage, pictures};
use rayon::prelude::*;
use rpca_core::{FrameShape, Result, decline};
use rpca_linalg::{Matrix, vectorized};
use rpca_masks::luma;
use std::path::Path;

/// The largest matrix that [`read_matrix`] builds: 2 GiB.
pub const MOST_ENTRIES: usize = 1 << 28;

/// A folder of frames or a video file as a matrix: one frame a column, grey by Rec. 601, from 0 to 1.
///
/// Images of 16 bits keep their precision.
pub fn read_matrix(path: &Path) -> Result<(Matrix, FrameShape)> {
    let footage = Footage::open(path)?;
    let (shape, length) = (FrameShape { channels: 1, ..footage.shape }, footage.length);
    if shape.pixels() * length > MOST_ENTRIES {
        let gib = |entries: usize| (entries * size_of::<f64>()) as f64 / f64::from(1 << 30);
        return decline(format!(
            "{length} frames of {} × {} take {:.1} GiB as one matrix, and the limit is {} GiB; \
             `rpca segment` works through any length in windows",
            shape.width,
            shape.height,
            gib(shape.pixels() * length),
            gib(MOST_ENTRIES)
        ));
    }
    let mut matrix = Matrix::zeros(shape.pixels(), length);
    if footage.files().is_empty() {
        for (column, frame) in matrix.columns_mut().zip(footage.frames(0..length)?) {
            to_grey(frame?.as_slice().expect("frames are in standard layout"), u8::MAX, column);
        }
    }
    let columns = matrix.as_mut_slice().par_chunks_mut(shape.pixels().max(1));
    let decoded = columns.zip(footage.files()).map(|(column, file)| {
        match pictures::decode_sized(file, shape)? {
            image if image.color().bytes_per_pixel() == image.color().channel_count() => {
                to_grey(&image.into_rgb8(), u8::MAX, column);
            }
            image => to_grey(&image.into_rgb16(), u16::MAX, column),
        }
        Ok(())
    });
    // Gathered in order, so that an error names the first bad file.
    decoded.collect::<Vec<Result<()>>>().into_iter().collect::<Result<()>>()?;
    Ok((matrix, shape))
}

fn to_grey<T: Copy + Into<u32>>(rgb: &[T], white: T, column: &mut [f64]) {
    let white = f64::from(luma([white.into(); 3]));
    vectorized(
        #[inline(always)]
        || {
            for (grey, &[r, g, b]) in column.iter_mut().zip(rgb.as_chunks().0) {
                *grey = f64::from(luma([r.into(), g.into(), b.into()])) / white;
            }
        },
    );
}
