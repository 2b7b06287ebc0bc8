//! What the three methods share as segmenters: the checks on frames, and the start from the first one.

use crate::lbsp::BORDER;
use rpca_core::{Context, Frame, FrameShape, Mask, Result, Segmenter, decline};
use rpca_linalg::Random;

/// A background model. Frames are rows of pixels, with their channels interleaved.
pub trait Background {
    fn segment(&mut self, frame: &[u8]) -> &Mask;
}

/// What a model starts from.
pub struct First<'a> {
    pub shape: FrameShape,
    pub frame: &'a [u8],
    pub random: &'a mut Random,
}

/// A method's parameters, which build its model for `C` channels.
pub trait Seed {
    fn seed<const C: usize>(&self, first: First) -> Box<dyn Background>;
}

struct Stream<'a, Method> {
    method: &'a Method,
    shape: FrameShape,
    background: Option<Box<dyn Background>>,
}

pub fn start(method: &impl Seed, shape: FrameShape) -> Result<Box<dyn Segmenter + '_>> {
    let (FrameShape { height, width, channels }, side) = (shape, 2 * BORDER + 1);
    if height < side || width < side {
        return decline(format!(
            "the frames are {width} × {height} pixels, and texture patterns need {side} × {side}; use larger frames"
        ));
    }
    if channels != 1 && channels != 3 {
        return decline(format!("the frames have {channels} channels; convert them to grey or RGB"));
    }
    Ok(Box::new(Stream { method, shape, background: None }))
}

impl<Method: Seed> Segmenter for Stream<'_, Method> {
    fn push(&mut self, frame: &Frame, sink: &mut dyn FnMut(&Mask), context: &mut Context) -> Result<()> {
        self.shape.check(frame)?;
        let frame = frame.as_standard_layout();
        let frame = frame.as_slice().expect("the layout is standard");
        let first = First { shape: self.shape, frame, random: &mut context.random };
        let background = self.background.get_or_insert_with(|| match self.shape.channels {
            1 => self.method.seed::<1>(first),
            _ => self.method.seed::<3>(first),
        });
        sink(background.segment(frame));
        Ok(())
    }
}
