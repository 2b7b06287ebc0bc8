//! Footage with ground truth, in CDnet's layout or generated.

use crate::score::{MOVING, OUTSIDE, Truth, count};
use crate::{Clip, Footage, at, mask_name, pictures};
use ndarray::{Array2, s};
use rpca_core::{Result, decline};
use rpca_measures::Counts;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Video {
    pub footage: Footage,
    /// The places, from 0, of the frames that count. In order, and not empty.
    pub scored: Vec<usize>,
    /// The numbers of the frames that `temporalROI.txt` asks for, present or not.
    pub temporal_roi: Option<RangeInclusive<usize>>,
    labels: Labels,
}

#[derive(Clone, Debug)]
enum Labels {
    Files { by_place: BTreeMap<usize, PathBuf>, roi: Option<Array2<u8>> },
    Generated(Arc<Clip>),
}

/// Whether a folder is laid out as one video.
pub(crate) fn is_video(folder: &Path) -> bool {
    folder.join("input").is_dir() && folder.join("groundtruth").is_dir()
}

impl Video {
    /// A frame counts if it has a truth of the same number, within `temporalROI.txt` if there is one.
    pub fn open(folder: &Path) -> Result<Self> {
        if !is_video(folder) {
            return decline(format!("{} must hold the folders input/ and groundtruth/", folder.display()));
        }
        let footage = Footage::open(folder)?;
        let temporal_roi = temporal_roi(&folder.join("temporalROI.txt"))?;
        let mut truths = by_number(pictures::list(&folder.join("groundtruth"))?);
        truths.retain(|number, _| temporal_roi.as_ref().is_none_or(|range| range.contains(number)));
        let pair = |(place, file): (usize, &PathBuf)| Some((place, truths.remove(&pictures::number(file)?)?));
        let by_place: BTreeMap<_, _> = footage.files().iter().enumerate().filter_map(pair).collect();
        if by_place.is_empty() {
            return decline(format!("{} has no frame with ground truth to score", folder.display()));
        }
        let roi = spatial_roi(&folder.join("ROI.bmp"), &footage)?;
        let scored = by_place.keys().copied().collect();
        Ok(Self { footage, scored, temporal_roi, labels: Labels::Files { by_place, roi } })
    }

    pub fn generated(clip: Clip) -> Self {
        let (scored, clip) = (clip.scored(), Arc::new(clip));
        Self {
            footage: Footage::generated(clip.clone()),
            temporal_roi: Some(scored.start + 1..=scored.end),
            scored: scored.collect(),
            labels: Labels::Generated(clip),
        }
    }

    /// The places from the first scored frame to the last.
    pub fn scored_span(&self) -> Range<usize> {
        self.scored[0]..self.scored[self.scored.len() - 1] + 1
    }

    /// Whether every frame that `temporalROI.txt` asks for is there to be scored.
    pub fn is_whole(&self) -> bool {
        self.temporal_roi.as_ref().is_none_or(|range| range.end() - range.start() == self.scored.len() - 1)
    }

    /// The truth of the frame at this place, if it counts, with the spatial region of interest applied.
    pub fn truth(&self, place: usize) -> Result<Option<Truth>> {
        match &self.labels {
            Labels::Generated(clip) => Ok(clip.scored().contains(&place).then(|| clip.truth(place))),
            Labels::Files { by_place, roi } => {
                let Some(file) = by_place.get(&place) else { return Ok(None) };
                let mut truth = pictures::to_levels(pictures::decode_sized(file, self.footage.shape)?);
                if let Some(roi) = roi {
                    truth.zip_mut_with(roi, |level, &inside| {
                        *level = if inside == 0 { OUTSIDE } else { *level }
                    });
                }
                Ok(Some(truth))
            }
        }
    }

    /// Scores a folder of masks, numbered as [`Footage::numbers`] says or like the input files.
    pub fn score_folder(&self, folder: &Path) -> Result<Counts> {
        let mut files = pictures::list(folder)?;
        if files.iter().any(|file| pictures::stem(file).starts_with("bin")) {
            files.retain(|file| pictures::stem(file).starts_with("bin"));
        }
        let masks = by_number(files);
        let input_numbers: Vec<usize> =
            self.footage.files().iter().filter_map(|file| pictures::number(file)).collect();
        let like_input = input_numbers.len() == self.footage.length && masks.keys().eq(&input_numbers);
        let numbers = if like_input { input_numbers } else { self.footage.numbers() };
        let (mut counts, mut brightest) = (Counts::default(), 0);
        for &place in &self.scored {
            let Some(file) = masks.get(&numbers[place]) else {
                let missing = folder.join(mask_name(numbers[place]));
                return decline(format!(
                    "{} is missing, and every scored frame needs a mask",
                    missing.display()
                ));
            };
            let mask = pictures::to_levels(pictures::decode_sized(file, self.footage.shape)?);
            brightest = mask.fold(brightest, |brightest, &level| brightest.max(level));
            count(&mut counts, &mask, &self.truth(place)?.expect("a scored frame has a truth"));
        }
        if brightest != 0 && brightest != MOVING {
            return decline(format!(
                "the masks in {} go up to {brightest}, but only {MOVING} counts as foreground; save them as 0 and {MOVING}",
                folder.display()
            ));
        }
        Ok(counts)
    }
}

fn by_number(files: Vec<PathBuf>) -> BTreeMap<usize, PathBuf> {
    files.into_iter().filter_map(|file| Some((pictures::number(&file)?, file))).collect()
}

fn temporal_roi(path: &Path) -> Result<Option<RangeInclusive<usize>>> {
    if !path.exists() {
        return Ok(None);
    }
    let text = std::fs::read_to_string(path).map_err(at(path))?;
    match text.split_whitespace().map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(first), Ok(last)] if first <= last => Ok(Some(first..=last)),
        _ => decline(format!("{} must hold two numbers: the first and last frame to score", path.display())),
    }
}

/// One that is larger than the frames, as CDnet's `traffic` has, is cut to its top left.
fn spatial_roi(path: &Path, footage: &Footage) -> Result<Option<Array2<u8>>> {
    if !path.exists() {
        return Ok(None);
    }
    let roi = pictures::to_levels(pictures::decode(path)?);
    let (height, width) = (footage.shape.height, footage.shape.width);
    if roi.nrows() < height || roi.ncols() < width {
        let (path, (rows, cols)) = (path.display(), roi.dim());
        return decline(format!("{path} is {cols} × {rows}, smaller than the frames' {width} × {height}"));
    }
    Ok(Some(roi.slice(s![..height, ..width]).to_owned()))
}
