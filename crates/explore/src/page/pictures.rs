//! The input, L and S as PNG pictures, small enough to be written into the page.

use crate::Scaling;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage};
use rpca_core::{Error, FrameShape, Result};
use rpca_linalg::statistics::quantile;
use rpca_linalg::{Matrix, vectorized};

/// The most pixels across and down a picture of a matrix, and along a side of a frame.
const MATRIX_SIZE: (usize, usize) = (1000, 240);
const FRAME_SIDE: usize = 240;
/// In a matrix, full colour is this many of the feature's robust deviations.
const FULL_COLOUR: f64 = 6.0;
/// Few shades compress well.
const SHADES: f64 = 16.0;
const MISSING: Rgb<u8> = Rgb([150, 150, 150]);

/// Blue at −1, white at 0 and red at 1.
fn signed(level: f64) -> Rgb<u8> {
    let full = if level < 0.0 { [33.0, 102.0, 172.0] } else { [178.0, 24.0, 43.0] };
    let strength = f64::from((level.abs().min(1.0) * SHADES + 0.5) as u8) / SHADES;
    let colour = Rgb(full.map(|full| (255.0 + (full - 255.0) * strength) as u8));
    if level.is_nan() { MISSING } else { colour }
}

fn encode(size: (usize, usize), pixel: impl Fn(usize, usize) -> Rgb<u8>) -> Result<String> {
    let image = RgbImage::from_fn(size.0 as u32, size.1 as u32, |x, y| pixel(x as usize, y as usize));
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::NoFilter);
    image.write_with_encoder(encoder).map_err(|e| Error::Failed(e.to_string()))?;
    Ok(BASE64_STANDARD.encode(bytes))
}

/// Of two levels, the one further from zero. NaN loses.
#[inline(always)]
fn further(old: f64, new: f64) -> f64 {
    if old.is_nan() | (new.abs() > old.abs()) { new } else { old }
}

/// Features down and samples across. A pixel that covers several entries shows the one furthest out,
/// because a mean would hide a lone outlier.
pub(super) fn of_matrices(parts: [&Matrix; 3]) -> Result<Vec<String>> {
    let (Scaling { centre, scale }, (rows, cols)) = (Scaling::robust(parts[0]), parts[0].shape());
    let (width, height) = (cols.min(MATRIX_SIZE.0), rows.min(MATRIX_SIZE.1));
    let covered = |pixel: usize, pixels: usize, lines: usize| {
        (pixel * lines).div_ceil(pixels)..((pixel + 1) * lines).div_ceil(pixels)
    };
    let bands: Vec<_> = (0..height).map(|y| covered(y, height, rows)).collect();
    let picture = |(part, offset): (&Matrix, f64)| {
        let (mut levels, mut furthest) = (Matrix::zeros(height, width), vec![0.0; rows]);
        for (x, pixels) in levels.columns_mut().enumerate() {
            furthest.fill(f64::NAN);
            for j in covered(x, width, cols) {
                let entries = furthest.iter_mut().zip(part.col(j)).zip(centre.iter().zip(&scale));
                vectorized(
                    #[inline(always)]
                    || {
                        for ((furthest, entry), (centre, scale)) in entries {
                            *furthest = further(*furthest, (entry - offset * centre) / scale);
                        }
                    },
                );
            }
            for (pixel, band) in pixels.iter_mut().zip(&bands) {
                *pixel = furthest[band.clone()].iter().copied().fold(f64::NAN, further);
            }
        }
        encode((width, height), |x, y| signed(levels[(y, x)] / FULL_COLOUR))
    };
    parts.into_iter().zip([1.0, 1.0, 0.0]).map(picture).collect()
}

/// For each of these samples, its three pictures, all on one scale.
pub(super) fn of_frames(
    parts: [&Matrix; 3],
    frame: FrameShape,
    samples: &[usize],
) -> Result<Vec<Vec<String>>> {
    let shown = samples.iter().flat_map(|&j| parts[0].col(j));
    let mut shown: Vec<f64> = shown.copied().filter(|x| !x.is_nan()).collect();
    let [black, white] = [0.001, 0.999].map(|share| quantile(&mut shown, share));
    let range = (white - black).max(f64::MIN_POSITIVE);
    let stride = frame.width.max(frame.height).div_ceil(FRAME_SIDE);
    let picture = |part: usize, j: usize| {
        encode((frame.width.div_ceil(stride), frame.height.div_ceil(stride)), |x, y| {
            let pixel =
                &parts[part].col(j)[(y * frame.width + x) * stride * frame.channels..][..frame.channels];
            match pixel.iter().sum::<f64>() / frame.channels as f64 {
                mean if part == 2 || mean.is_nan() => signed(2.0 * mean / range),
                _ => Rgb([0, 1, 2].map(|c| (255.0 * (pixel[c % frame.channels] - black) / range) as u8)),
            }
        })
    };
    samples.iter().map(|&j| (0..3).map(|part| picture(part, j)).collect()).collect()
}
