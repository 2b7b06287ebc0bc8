//! Methods that turn frames straight into foreground masks.

use crate::{Context, FrameShape, Result, decline};
use ndarray::{Array2, Array3};

/// Height × width × channels (1, or 3 for RGB), in standard layout.
pub type Frame = Array3<u8>;

/// Height × width, in standard layout: 255 for foreground and 0 for background.
pub type Mask = Array2<u8>;

impl FrameShape {
    /// Refuses a frame of another shape.
    pub fn check(self, frame: &Frame) -> Result<()> {
        let (Self { height, width, channels }, (rows, columns, depth)) = (self, frame.dim());
        if (rows, columns, depth) == (height, width, channels) {
            return Ok(());
        }
        decline(format!(
            "a frame is {columns} × {rows} × {depth} in a clip of {width} × {height} × {channels}; \
             give all frames one size"
        ))
    }
}

pub trait Segment {
    /// `length` is the number of frames, if it is known.
    fn start(
        &self,
        shape: FrameShape,
        length: Option<usize>,
        context: &mut Context,
    ) -> Result<Box<dyn Segmenter + '_>>;
}

/// A segmenter at work. It gives `sink` one mask for every frame, in order. The sink runs off the clock.
pub trait Segmenter {
    /// May answer for this frame now, or after a bounded delay.
    fn push(&mut self, frame: &Frame, sink: &mut dyn FnMut(&Mask), context: &mut Context) -> Result<()>;

    /// Answers for the frames still held.
    fn flush(&mut self, _sink: &mut dyn FnMut(&Mask), _context: &mut Context) -> Result<()> {
        Ok(())
    }
}
