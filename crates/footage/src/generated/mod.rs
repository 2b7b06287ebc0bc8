//! Seeded synthetic clips with exact ground truth, one for each of CDnet 2012's challenges.

mod object;
mod render;
mod scenery;
mod texture;
mod write;

pub(crate) use write::MARKER;

use object::Object;
use rpca_core::{FrameShape, Result, decline};
use rpca_linalg::Random;
use scenery::Scenery;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;
use texture::{Texture, draw};

const SIDES: RangeInclusive<usize> = 16..=4096;
const LENGTHS: RangeInclusive<usize> = 10..=100_000;
/// The mean number of frames from one object to the next.
const HEADWAY: usize = 35;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Challenge {
    Plain,
    MovingBackground,
    Jitter,
    StoppingObjects,
    Shadows,
    Thermal,
}

impl Challenge {
    pub const ALL: [Self; 6] = [
        Self::Plain,
        Self::MovingBackground,
        Self::Jitter,
        Self::StoppingObjects,
        Self::Shadows,
        Self::Thermal,
    ];

    /// The CDnet category that it imitates, and the clip's name.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Plain => ("baseline", "synthetic-plain"),
            Self::MovingBackground => ("dynamicBackground", "synthetic-water"),
            Self::Jitter => ("cameraJitter", "synthetic-jitter"),
            Self::StoppingObjects => ("intermittentObjectMotion", "synthetic-stops"),
            Self::Shadows => ("shadow", "synthetic-shadows"),
            Self::Thermal => ("thermal", "synthetic-thermal"),
        }
    }
}

/// Each frame is drawn on demand, and is the same whenever it is asked for.
#[derive(Clone, Debug)]
pub struct Clip {
    challenge: Challenge,
    shape: FrameShape,
    length: usize,
    scenery: Scenery,
    /// What a steady camera sees of the still scenery, row by row.
    backdrop: OnceLock<Vec<[f32; 3]>>,
    /// The nearest first.
    objects: Vec<Object>,
    /// Patterns the objects, and moves the camera and the light.
    texture: Texture,
    noise_seed: u64,
}

impl Clip {
    pub fn check_size(width: usize, height: usize, length: usize) -> Result<()> {
        if !(SIDES.contains(&width) && SIDES.contains(&height) && LENGTHS.contains(&length)) {
            return decline(format!(
                "a generated clip has sides of {} to {} pixels and {} to {} frames, not {width} × {height} and {length}",
                SIDES.start(),
                SIDES.end(),
                LENGTHS.start(),
                LENGTHS.end()
            ));
        }
        Ok(())
    }

    pub fn new(challenge: Challenge, width: usize, height: usize, length: usize, seed: u64) -> Result<Self> {
        Self::check_size(width, height, length)?;
        let random = &mut Random::new(Random::new(seed).bits() ^ challenge as u64);
        let mut clip = Self {
            challenge,
            shape: FrameShape { height, width, channels: 3 },
            length,
            scenery: Scenery::new(height, width, random),
            backdrop: OnceLock::new(),
            objects: Vec::new(),
            texture: Texture::new(random),
            noise_seed: random.bits(),
        };
        let scored = clip.scored();
        for (index, due) in scored.clone().step_by(HEADWAY).enumerate() {
            let stops = challenge == Challenge::StoppingObjects && index % 2 == 0;
            let waits = if stops { draw(random, 70.0, 160.0) } else { 0.0 };
            let object = Object::new(clip.aspect(), waits, random);
            let enters = due as f32 + draw(random, 0.0, 0.3) * HEADWAY.min(scored.len()) as f32;
            let passes = enters + object.approach(clip.aspect()).min(0.4 * scored.len() as f32);
            clip.objects.push(object.passing_at(passes));
        }
        clip.objects.sort_by(|a, b| b.nearness().total_cmp(&a.nearness()));
        Ok(clip)
    }

    pub fn shape(&self) -> FrameShape {
        self.shape
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// The first half is for training. Nothing has entered by then, unless the clip is too short to wait for it.
    pub fn training(length: usize) -> usize {
        length / 2
    }

    pub fn scored(&self) -> Range<usize> {
        Self::training(self.length)..self.length
    }

    fn aspect(&self) -> f32 {
        self.shape.width as f32 / self.shape.height as f32
    }
}
