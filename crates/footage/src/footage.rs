//! A sequence of frames of one size, wherever it comes from.

use crate::{Clip, at, ffmpeg, pictures};
use rpca_core::{Frame, FrameShape, Result, decline};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

/// How many frames [`Footage::frames_ahead`] may hold.
const FRAMES_AHEAD: usize = 8;

/// For sources that have no frame rate of their own.
const USUAL_RATE: f64 = 25.0;

pub type Frames = Box<dyn Iterator<Item = Result<Frame>> + Send>;

#[derive(Clone, Debug)]
pub struct Footage {
    /// Frames are always RGB.
    pub shape: FrameShape,
    /// The number of frames, at least 1.
    pub length: usize,
    /// Frames a second.
    pub rate: f64,
    /// Images in the folder that are not taken as frames.
    pub left_out: Vec<PathBuf>,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Images(Arc<[PathBuf]>),
    Video(PathBuf),
    Generated(Arc<Clip>),
}

impl Footage {
    /// A video file, a folder of frames, or a folder with its frames in `input/`.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.metadata().map_err(at(path))?.is_dir() {
            let ffmpeg::Summary { shape, frames, rate } = ffmpeg::summarise(path)?;
            let rate = rate.unwrap_or(USUAL_RATE);
            return Ok(Self { rate, ..Self::new(shape, frames, Source::Video(path.into())) });
        }
        let folder = Some(path.join("input")).filter(|input| input.is_dir()).unwrap_or(path.into());
        let images = pictures::list(&folder)?;
        let numbered = |path: &PathBuf| pictures::stem(path).contains(|c: char| c.is_ascii_digit());
        let sequence = 2 * images.iter().filter(|path| numbered(path)).count() > images.len();
        // Each of Yale B's folders holds one such image, taken with no light on.
        let ambient = |path: &PathBuf| pictures::stem(path).ends_with("_Ambient");
        let (frames, left_out): (Vec<_>, _) =
            images.into_iter().partition(|path| (numbered(path) || !sequence) && !ambient(path));
        let Some(first) = frames.first() else {
            return decline(format!("{} holds no PNG, JPEG, BMP, TIFF or PNM images", folder.display()));
        };
        let first = pictures::decode(first)?;
        let shape =
            FrameShape { height: first.height() as usize, width: first.width() as usize, channels: 3 };
        Ok(Self { left_out, ..Self::new(shape, frames.len(), Source::Images(frames.into())) })
    }

    pub(crate) fn generated(clip: Arc<Clip>) -> Self {
        Self::new(clip.shape(), clip.length(), Source::Generated(clip))
    }

    fn new(shape: FrameShape, length: usize, source: Source) -> Self {
        Self { shape, length, rate: USUAL_RATE, left_out: Vec::new(), source }
    }

    /// The frames' files, in order; none unless they are in a folder.
    pub fn files(&self) -> &[PathBuf] {
        match &self.source {
            Source::Images(files) => files,
            _ => &[],
        }
    }

    /// The number to give each frame's results: its own in CDnet's `in000001.jpg`, else its place from 1.
    pub fn numbers(&self) -> Vec<usize> {
        let own = |path: &PathBuf| {
            pictures::number(path).filter(|number| pictures::stem(path) == format!("in{number:06}"))
        };
        let numbers: Vec<usize> = self.files().iter().filter_map(own).collect();
        let usable = numbers.len() == self.length && numbers.is_sorted_by(|a, b| a < b);
        if usable { numbers } else { (1..=self.length).collect() }
    }

    /// The frames at these places, counted from 0, each decoded when it is asked for.
    pub fn frames(&self, places: Range<usize>) -> Result<Frames> {
        let (shape, places) = (self.shape, places.start..places.end.min(self.length));
        Ok(match self.source.clone() {
            Source::Images(files) => Box::new(
                places.map(move |i| pictures::decode_sized(&files[i], shape).map(pictures::to_frame)),
            ),
            Source::Video(path) => {
                let next = ffmpeg::reader(&path, shape)?;
                Box::new(std::iter::repeat_with(next).take(places.end).skip(places.start))
            }
            Source::Generated(clip) => Box::new(places.map(move |i| Ok(clip.frame(i)))),
        })
    }

    /// [`Self::frames`], decoded ahead on another thread. That disturbs timings, so trials do not use it.
    pub fn frames_ahead(&self, places: Range<usize>) -> Result<Frames> {
        let mut frames = self.frames(places)?;
        let (sender, receiver) = mpsc::sync_channel(FRAMES_AHEAD);
        std::thread::spawn(move || frames.try_for_each(|frame| sender.send(frame)));
        Ok(Box::new(receiver.into_iter()))
    }
}
