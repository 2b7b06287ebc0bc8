//! A frame as planes, in the background's coordinates.

use crate::grid::Grid;
use crate::plane::{Plane, median};
use rpca_core::{Frame, Mask};
use rpca_linalg::vectorized;

/// How far down and across the scene has moved in the frame, in pixels.
pub type Shift = [isize; 2];

/// One plane for grey, or three for red, green and blue.
#[derive(Clone)]
pub struct Picture(pub Vec<Plane>);

impl Picture {
    pub fn new(grid: Grid, channels: usize) -> Self {
        Self(vec![Plane::new(grid); channels])
    }

    pub fn median(pictures: &[Self]) -> Self {
        let channels = 0..pictures[0].0.len();
        Self(channels.map(|channel| median(pictures.iter().map(|picture| &picture.0[channel]))).collect())
    }

    /// The plane that stands for brightness in alignment and texture.
    pub fn green(&self) -> &Plane {
        &self.0[self.0.len() / 2]
    }

    /// Grey is given three times.
    pub fn rgb(&self) -> [&Plane; 3] {
        [&self.0[0], self.green(), &self.0[self.0.len() - 1]]
    }

    pub fn read(&mut self, frame: &Frame) {
        let frame = frame.as_standard_layout();
        let Grid { width, .. } = self.0[0].grid;
        let rows = frame.as_slice().expect("the layout is standard").chunks(width * self.0.len());
        vectorized(
            #[inline(always)]
            || {
                for (y, row) in rows.enumerate() {
                    if let [red, green, blue] = &mut self.0[..] {
                        let outs = red.row_mut(y).iter_mut().zip(green.row_mut(y)).zip(blue.row_mut(y));
                        for (((red, green), blue), &[r, g, b]) in outs.zip(row.as_chunks().0) {
                            (*red, *green, *blue) = (r.into(), g.into(), b.into());
                        }
                    } else {
                        self.0[0].row_mut(y).iter_mut().zip(row).for_each(|(out, &grey)| *out = grey.into());
                    }
                }
            },
        );
        self.0.iter_mut().for_each(Plane::extend_edges);
    }

    /// Undoes the shift. What the frame does not show is taken from `unseen`.
    pub fn steady(&mut self, [down, across]: Shift, unseen: &Self) {
        if [down, across] == [0, 0] {
            return;
        }
        for (plane, unseen) in self.0.iter_mut().zip(&unseen.0) {
            let grid = plane.grid;
            let (first, length) = ((-across).max(0) as usize, grid.width - across.unsigned_abs());
            for step in 0..grid.height {
                // Each row is read before it is overwritten.
                let y = if down < 0 { grid.height - 1 - step } else { step };
                let mut seen = 0..0;
                if let Some(source) = y.checked_add_signed(down).filter(|&source| source < grid.height) {
                    let start = grid.index(source, across.max(0) as usize);
                    plane.copy_within(start..start + length, grid.index(y, first));
                    seen = first..first + length;
                }
                for gap in [0..seen.start, seen.end..grid.width] {
                    plane.row_mut(y)[gap.clone()].copy_from_slice(&unseen.row(y)[gap]);
                }
            }
            plane.extend_edges();
        }
    }
}

/// A mask moved back to the frame's coordinates, with its edges repeated over what the background lacks.
pub fn in_frame(mask: Mask, [down, across]: Shift) -> Mask {
    if [down, across] == [0, 0] {
        return mask;
    }
    let (height, width) = mask.dim();
    let pixels = mask.as_slice().expect("masks are in standard layout");
    let (gap, mut moved) = (across.unsigned_abs(), Vec::with_capacity(pixels.len()));
    for y in 0..height {
        let row = &pixels[y.saturating_add_signed(-down).min(height - 1) * width..][..width];
        if across > 0 {
            moved.resize(moved.len() + gap, row[0]);
            moved.extend(&row[..width - gap]);
        } else {
            moved.extend(&row[gap..]);
            moved.resize(moved.len() + gap, row[width - 1]);
        }
    }
    Mask::from_shape_vec((height, width), moved).expect("one value a pixel")
}
