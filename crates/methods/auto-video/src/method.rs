//! The method's facts and parameters, and its start-up buffer.

use crate::model::Model;
use rpca_core::{
    Conformance, Context, Facts, Family, Frame, FrameShape, Mask, Result, Segment, Segmenter, decline,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Low-rank foreground segmenter",
    citation: "this project; docs/auto-video.md credits the ideas that it builds on",
    year: 2027,
    family: Family::Subtraction,
    time: "O(n r) a frame",
    memory: "O(n r)",
    hints: &[],
    conformance: Conformance::under(0.05),
    ..Facts::named("auto-video")
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AutoVideo {
    /// The squared distance from the background at which a pixel is foreground. Lower finds fainter objects.
    #[schemars(range(min = 0.01, max = 1000))]
    pub threshold: f64,
    /// The directions that each channel's subspace learns, beside the camera's six.
    #[schemars(range(max = 16))]
    pub directions: usize,
    /// The number of frames over which the background and its noise are averaged.
    #[schemars(range(min = 10))]
    pub memory: usize,
    /// An object that covers a pixel for this many frames becomes background.
    #[schemars(range(min = 1))]
    pub patience: u32,
    /// The first masks wait for this many frames, whose median is the first background.
    #[schemars(range(min = 1, max = 300))]
    pub startup: usize,
    /// Undo the camera's shake.
    pub align: bool,
    /// Give the subspace directions for gain, offset, shifts under a pixel, and blur.
    pub camera: bool,
    /// Learn nothing from the foreground.
    pub selective: bool,
    /// Weigh each pixel against its own noise.
    pub noise: bool,
    /// Compare texture as well as brightness and colour.
    pub texture: bool,
    /// Learn the tints of the scene's shadows, and discount them.
    pub shadows: bool,
    /// Ask more of pixels and regions where false alarms are common.
    pub unrest: bool,
    /// Share evidence among neighbours of like colour.
    pub smoothing: bool,
    /// Fill the mask's holes and take its median.
    pub clean_up: bool,
    /// Soon absorb regions whose outline is not an edge of the frame.
    pub ghosts: bool,
}

impl Default for AutoVideo {
    fn default() -> Self {
        Self {
            threshold: 1.0,
            directions: 3,
            memory: 100,
            patience: 3000,
            startup: 45,
            align: true,
            camera: true,
            selective: true,
            noise: true,
            texture: true,
            shadows: true,
            unrest: true,
            smoothing: true,
            clean_up: true,
            ghosts: true,
        }
    }
}

impl Segment for AutoVideo {
    fn start(&self, shape: FrameShape, _: Option<usize>, _: &mut Context) -> Result<Box<dyn Segmenter + '_>> {
        let FrameShape { height, width, channels } = shape;
        if shape.pixels() == 0 || ![1, 3].contains(&channels) {
            return decline(format!(
                "the frames are {width} × {height} with {channels} channels; give grey or RGB frames of a pixel or more"
            ));
        }
        Ok(Box::new(Stream { method: *self, shape, held: Vec::new(), model: None }))
    }
}

struct Stream {
    method: AutoVideo,
    shape: FrameShape,
    /// The frames that wait for the model.
    held: Vec<Frame>,
    model: Option<Model>,
}

impl Segmenter for Stream {
    fn push(&mut self, frame: &Frame, sink: &mut dyn FnMut(&Mask), context: &mut Context) -> Result<()> {
        self.shape.check(frame)?;
        match &mut self.model {
            Some(model) => sink(&model.segment(frame)),
            None => self.held.push(frame.clone()),
        }
        if self.held.len() >= self.method.startup { self.flush(sink, context) } else { Ok(()) }
    }

    fn flush(&mut self, sink: &mut dyn FnMut(&Mask), _: &mut Context) -> Result<()> {
        if !self.held.is_empty() {
            let model = self.model.insert(Model::new(self.method, &self.held));
            self.held.drain(..).for_each(|frame| sink(&model.segment(&frame)));
        }
        Ok(())
    }
}
