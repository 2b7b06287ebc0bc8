//! The pass over a frame, in strips of 64 consecutive pixels that threads take in bands.
//!
//! A strip changes only its own model and has its own random stream, so the result does not depend on the
//! threads. What it has for its neighbours goes in a [`Note`], which they read on the next pass.

use crate::lanes::{Bytes, Flags, Floats, LANES, Lanes, lanes, prefetch};
use crate::lbsp::{BORDER, Features, Observation};
use crate::stream::First;
use crate::tolerance::Tolerance;
use rayon::prelude::*;
use rpca_core::{FrameShape, Mask};
use rpca_linalg::{Random, vectorized};

/// The fewest strips that are worth a task.
const BAND: usize = 16;
/// Nearly every strip reads this many of its slots.
const USUAL_SLOTS: usize = 3;

/// Where a strip lies.
pub struct Place {
    pub shape: FrameShape,
    /// Its first pixel, counted along the rows.
    pub start: usize,
    /// The lanes that are pixels clear of the frame's border.
    pub inside: Flags,
    pub random: Random,
}

/// What a strip saw and decided in one frame.
#[derive(Clone)]
pub struct Note<const C: usize, Extra> {
    pub features: Features<C>,
    /// The raw label.
    pub foreground: Flags,
    /// How far off a pixel offers its features: 1, 2, or 0 for not at all.
    pub reach: Bytes,
    /// An offer is taken up with probability 1/`period`.
    pub period: Floats,
    pub extra: Extra,
    textured: u8,
}

/// A strip's model: a list of samples or words, and whatever else its pixels remember.
pub struct Strip<'a, Slot, State> {
    pub slots: &'a mut [Slot],
    pub state: &'a mut State,
}

pub struct Sweep<const C: usize, Slot, State, Extra> {
    pub shape: FrameShape,
    pub tolerance: Tolerance,
    pub strips: Vec<(Place, State)>,
    /// `depth` for each strip. As one block they can have huge pages, which spares most address look-ups.
    slots: Vec<Slot>,
    depth: usize,
    /// Those of the latest pass.
    pub notes: Vec<Note<C, Extra>>,
    older_notes: Vec<Note<C, Extra>>,
    /// The frame's channels, each between two margins.
    planes: [Vec<u8>; C],
    margin: usize,
}

impl<const C: usize, Slot, State, Extra> Sweep<C, Slot, State, Extra>
where
    Slot: Copy + Send + Sync,
    State: Clone + Send + Sync,
    Extra: Clone + Default + Send + Sync,
{
    /// Gives every strip `depth` copies of `slot` and one of `state`, and notes the first frame's features.
    pub fn new(first: First, tolerance: Tolerance, depth: usize, slot: Slot, state: &State) -> Self {
        let First { shape, frame, random } = first;
        let clear = |position: usize, size: usize| (BORDER..size - BORDER).contains(&position);
        let inside =
            |pixel| clear(pixel / shape.width, shape.height) && clear(pixel % shape.width, shape.width);
        let place =
            |start| Place { shape, start, inside: lanes!(|i| inside(start + i)), random: random.fork() };
        let places: Vec<_> = (0..shape.pixels()).step_by(LANES).map(place).collect();
        let blank = Note {
            features: Features::BLANK,
            foreground: Lanes::default(),
            reach: Lanes::default(),
            period: Lanes::default(),
            extra: Extra::default(),
            textured: 0,
        };
        let (notes, margin) = (vec![blank; places.len()], BORDER * (shape.width + 1));
        let mut sweep = Self {
            shape,
            tolerance,
            planes: std::array::from_fn(|_| vec![0; places.len() * LANES + 2 * margin]),
            slots: rayon::iter::repeat_n(slot, depth * places.len()).collect(),
            depth,
            strips: places.into_iter().map(|place| (place, state.clone())).collect(),
            older_notes: notes.clone(),
            notes,
            margin,
        };
        sweep.pass(frame, |_, _, _, _, _| {});
        sweep
    }

    /// Shows each strip its pixels and all the last frame's notes, and has it write its new note.
    /// Mark `work` `#[inline(always)]`.
    pub fn pass(
        &mut self,
        frame: &[u8],
        work: impl Fn(&mut Place, Strip<Slot, State>, &Observation<C>, &[Note<C, Extra>], &mut Note<C, Extra>)
        + Sync,
    ) {
        self.separate_channels(frame);
        std::mem::swap(&mut self.notes, &mut self.older_notes);
        let Self { planes, older_notes, margin, tolerance, depth, .. } = self;
        let bands = self.strips.par_chunks_mut(BAND).zip(self.slots.par_chunks_mut(BAND * *depth));
        bands.zip(self.notes.par_chunks_mut(BAND)).for_each(|((strips, slots), notes)| {
            let mut seen = Observation::new(*tolerance);
            let mut strips = strips.iter_mut().zip(slots.chunks_exact_mut(*depth)).zip(notes).peekable();
            while let Some((((place, state), slots), note)) = strips.next() {
                // The model is far larger than the cache, so the next strip's is fetched during this one's work.
                if let Some(((strip, slots), note)) = strips.peek() {
                    prefetch(&**strip);
                    prefetch(&**note);
                    slots.iter().take(USUAL_SLOTS).for_each(prefetch);
                }
                if let Some(farthest) = older_notes.get((place.start + *margin) / LANES + 2) {
                    prefetch(farthest);
                }
                if !place.inside.any() {
                    continue;
                }
                vectorized(
                    #[inline(always)]
                    || {
                        seen.look(planes, place.shape.width, *margin + place.start);
                        let bits = seen.features.bits();
                        let textured =
                            lanes!(|i| u8::from(place.inside[i] & !Features::<C>::is_flat(bits[i])));
                        note.textured = textured.iter().fold(0, |count, &one| count.wrapping_add(one));
                        note.features = seen.features;
                        work(place, Strip { slots, state }, &seen, older_notes, note);
                    },
                );
            }
        });
    }

    /// Shows each strip the latest notes, between two frames. Mark `work` `#[inline(always)]`.
    pub fn revisit(&mut self, work: impl Fn(&mut Place, Strip<Slot, State>, &[Note<C, Extra>]) + Sync) {
        let strips = self.strips.par_iter_mut().zip(self.slots.par_chunks_mut(self.depth)).with_min_len(BAND);
        strips.filter(|((place, _), _)| place.inside.any()).for_each(|((place, state), slots)| {
            vectorized(
                #[inline(always)]
                || work(place, Strip { slots, state }, &self.notes),
            );
        });
    }

    pub fn slots(&self, strip: usize) -> &[Slot] {
        &self.slots[strip * self.depth..][..self.depth]
    }

    fn separate_channels(&mut self, frame: &[u8]) {
        let (pixels, _) = frame.as_chunks::<C>();
        let planes = self.planes.each_mut().map(|plane| &mut plane[self.margin..][..pixels.len()]);
        vectorized(
            #[inline(always)]
            || match &mut { planes }[..] {
                [red, green, blue] => {
                    for (((red, green), blue), pixel) in
                        red.iter_mut().zip(&mut **green).zip(&mut **blue).zip(pixels)
                    {
                        (*red, *green, *blue) = (pixel[0], pixel[1], pixel[2]);
                    }
                }
                grey => grey[0].copy_from_slice(frame),
            },
        );
    }

    /// The channels of the latest frame.
    pub fn planes(&self) -> [&[u8]; C] {
        self.planes.each_ref().map(|plane| &plane[self.margin..][..self.shape.pixels()])
    }

    pub fn raw_mask(&self) -> Mask {
        let mut pixels = Vec::with_capacity(self.notes.len() * LANES);
        for note in &self.notes {
            pixels.extend(note.foreground.iter().map(|&set| u8::from(set).wrapping_neg()));
        }
        pixels.truncate(self.shape.pixels());
        Mask::from_shape_vec((self.shape.height, self.shape.width), pixels)
            .expect("the strips cover the frame")
    }

    /// Moves τ by the share of the latest frame's pixels that have texture.
    pub fn adapt_tolerance(&mut self) {
        let textured: usize = self.notes.iter().map(|note| usize::from(note.textured)).sum();
        let inside = (self.shape.height - 2 * BORDER) * (self.shape.width - 2 * BORDER);
        self.tolerance.adapt(textured as f32 / inside as f32);
    }
}

impl Place {
    /// The strip's part of a mask.
    #[inline(always)]
    pub fn read(&self, mask: &Mask) -> Flags {
        let levels = Lanes::load(mask.as_slice().expect("masks are in standard layout"), self.start);
        lanes!(|i| levels[i] != 0)
    }

    /// The strip's own note.
    #[inline(always)]
    pub fn note<'a, N>(&self, notes: &'a [N]) -> &'a N {
        &notes[self.start / LANES]
    }
}
