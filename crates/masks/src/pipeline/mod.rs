//! Makes any method a segmenter, in memory that does not depend on the number of frames.

mod adapters;
mod window;

use crate::{Colour, Resize, Rule, Settings};
use rpca_core::{Context, Ending, Frame, FrameShape, Hints, Mask, Method, Params, Result, Solver, decline};
use serde_json::json;
use std::ops::Range;

/// The largest window: 1 GiB, of which a method holds several copies.
const MOST_WINDOW_ENTRIES: usize = 1 << 27;

/// Tells the method's own work from the pipeline's. `()` times nothing.
pub trait Clock {
    fn on<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// For the pipeline's work inside [`Self::on`].
    fn off<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Clock for () {}

/// The footage, and what is wanted of it.
#[derive(Clone, Debug)]
pub struct Request {
    pub shape: FrameShape,
    pub length: usize,
    /// The places, from 0, of the frames to answer for.
    pub wanted: Range<usize>,
    /// An unset rank is the method's `video_rank`.
    pub hints: Hints,
    pub own_mask: bool,
    pub background: bool,
}

impl Request {
    /// A mask for every frame, and nothing else.
    pub fn masks(shape: FrameShape, length: usize) -> Self {
        Self { shape, length, wanted: 0..length, hints: Hints::default(), own_mask: false, background: false }
    }
}

/// The answer for one frame, all at full size.
#[derive(Clone, Debug)]
pub struct Output {
    pub place: usize,
    pub mask: Mask,
    /// The mask under the method's own rule, if it was asked for.
    pub own_mask: Option<Mask>,
    /// L, if it was asked for.
    pub background: Option<Frame>,
}

/// Takes one output for each wanted frame, in order.
pub type Sink<'a> = &'a mut dyn FnMut(Output) -> Result<()>;

pub struct Pipeline<'a> {
    solver: &'a Solver,
    /// With none left unset, and the window cut to the footage.
    settings: Settings,
    /// With the hints that the method is told.
    request: Request,
    pub resize: Resize,
    rule: Rule,
}

impl<'a> Pipeline<'a> {
    /// Refuses at once what the method, or memory, could not take.
    pub fn new(solver: &'a Solver, settings: &Settings, mut request: Request) -> Result<Self> {
        let Request { shape, length, ref wanted, .. } = request;
        if wanted.is_empty() || wanted.end > length || shape.entries() == 0 {
            return decline(format!("frames {wanted:?} are wanted of footage that has {length}"));
        }
        let settings = Settings { window: settings.window.min(length), ..settings.resolve(solver, shape) };
        let resize =
            Resize::new(shape, settings.downscale.unwrap_or(1), settings.colour == Some(Colour::Grey));
        let (entries, window, name) = (resize.working.entries(), settings.window, solver.facts.name);
        let samples = match solver.method {
            Method::Segment(_) if request.background => {
                return decline(format!("`{name}` makes masks without a background picture"));
            }
            Method::Segment(_) => length,
            _ if entries * window > MOST_WINDOW_ENTRIES => {
                return decline(format!(
                    "a window of {window} frames has {} entries, and the limit is {MOST_WINDOW_ENTRIES}; \
                     downscale further or shorten the window",
                    entries * window
                ));
            }
            Method::Track(_) => wanted.end.max(window),
            _ => window,
        };
        let training = request.hints.only(solver.facts.hints).training.unwrap_or(samples);
        request
            .hints
            .rank
            .get_or_insert(solver.facts.video_rank.min(samples).min(training).min(entries).max(1));
        request.hints = solver.admit(entries, Some(samples), false, request.hints)?;
        Ok(Self { rule: settings.rule(solver.facts.own_mask), solver, settings, request, resize })
    }

    /// The places of the frames that [`Self::run`] must be given. An online method learns from the first on.
    pub fn needed(&self) -> Range<usize> {
        match self.solver.method {
            Method::Segment(_) => 0..self.request.wanted.end,
            Method::Track(_) => 0..self.windowed().end,
            _ => self.windowed(),
        }
    }

    /// The input that the method must hold: a window, or one frame.
    pub fn input_bytes(&self) -> usize {
        let entries = self.resize.working.entries();
        match self.solver.method {
            Method::Segment(_) => entries,
            Method::Track(_) => entries * size_of::<f64>(),
            _ => entries * self.settings.window * size_of::<f64>(),
        }
    }

    /// Every setting that has an effect, as it is used, and the rank if the method is told one.
    pub fn used(&self) -> Params {
        let native = matches!(self.solver.method, Method::Segment(_));
        let mut used = json!(self.settings).as_object().cloned().unwrap_or_default();
        used.retain(|name, _| match name.as_str() {
            "colour" | "downscale" => true,
            _ => !native && self.settings.threshold.uses(name),
        });
        used.extend(self.request.hints.rank.map(|rank| ("rank".into(), rank.into())));
        used
    }

    /// Returns the worst ending of any window, and leaves the most iterations of any in `context`.
    /// A window that diverges ends the run, with frames unanswered.
    pub fn run(
        &self,
        mut frames: impl Iterator<Item = Result<Frame>>,
        clock: &impl Clock,
        context: &mut Context,
        sink: Sink,
    ) -> Result<Ending> {
        let frames = self.needed().map(|place| match frames.next().transpose()? {
            Some(frame) => self.request.shape.check(&frame).map(|()| frame),
            None => decline(format!("frame {} is missing", place + 1)),
        });
        match &self.solver.method {
            Method::Segment(method) => self.run_native(&**method, frames, clock, context, sink),
            Method::Track(method) => self.run_tracker(&**method, frames, clock, context, sink),
            _ => self.run_batch(frames, clock, context, sink),
        }
    }

    /// The wanted frames, and more if they are too few to fill a window.
    fn windowed(&self) -> Range<usize> {
        let (Range { start, end }, window) = (self.request.wanted.clone(), self.settings.window);
        start.min(end.saturating_sub(window))..end.max(window)
    }
}
