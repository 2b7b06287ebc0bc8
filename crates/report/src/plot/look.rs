//! The colour, marker and dash of each method.

use super::canvas::{Dash, Xy};
use crate::dataset::Dataset;
use plotters::style::RGBColor;
use std::collections::HashMap;
use std::f64::consts::TAU;

/// From the palettes of Okabe and Ito and of Paul Tol, both made for colour-blind readers.
const COLOURS: [u32; 13] = [
    0x0072B2, 0xD55E00, 0x009E73, 0x000000, 0xCC79A7, 0x332288, 0xE69F00, 0x56B4E9, 0x882255, 0x999933,
    0x888888, 0x663333, 0xEE3377,
];
const DASHES: [Dash; 3] = [None, Some((6.0, 3.0)), Some((2.0, 2.0))];
/// Corners, the turn of the first from straight up, the radius, and the share of it that every second corner has.
const SHAPES: [(usize, f64, f64, f64); 7] = [
    (16, 0.0, 1.0, 1.0),
    (4, 0.125, 1.25, 1.0),
    (3, 0.0, 1.35, 1.0),
    (4, 0.0, 1.3, 1.0),
    (3, 0.5, 1.35, 1.0),
    (10, 0.0, 1.5, 0.5),
    (3, 0.25, 1.35, 1.0),
];
/// The three counts share no factor, so this many looks all differ.
const LOOKS: usize = COLOURS.len() * DASHES.len() * SHAPES.len();

/// These methods have the same look in every experiment. Each line has every colour once, and holds methods
/// that are usually compared.
const ROSTER: &str = "\
    pcp altproj rpca-gd pca stable-pcp accaltproj scaledgd ircur no-rmc godec rsl proximal auto \
    reprocs prost roseta apsm modified-pcp norst grasta orpca norst-offline simple-reprocs incpcp modified-reprocs auto-video \
    tf-orpca omw-rpca norst-miss lrpca unfolded prmf 2prpca 3td gosus decolor incremental-li incremental-skocaj srpca \
    outlier-pursuit mdr hr-pca r-sgd reaper gms tyler spherical-pca fms coherence-pursuit r-md online-pca r-inc \
    lobster subsense pawcs mscl xu-yuille";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look(usize);

impl Look {
    pub fn colour(self) -> RGBColor {
        let [_, red, green, blue] = COLOURS[self.0 % COLOURS.len()].to_be_bytes();
        RGBColor(red, green, blue)
    }

    pub fn dash(self) -> Dash {
        DASHES[self.0 % DASHES.len()]
    }

    pub fn marker(self, (x, y): Xy, size: f64) -> Vec<Xy> {
        let (corners, turn, radius, dent) = SHAPES[self.0 % SHAPES.len()];
        let corner = |index: usize| {
            let angle = TAU * (turn + index as f64 / corners as f64);
            let radius = size * radius * if index % 2 == 1 { dent } else { 1.0 };
            (x + radius * angle.sin(), y - radius * angle.cos())
        };
        (0..corners).map(corner).collect()
    }

    /// The look that shares least with those `taken`: colour matters most, then the marker.
    pub fn unlike(taken: &[Self]) -> Self {
        let sharing =
            |look: usize, count: usize| taken.iter().filter(|other| other.0 % count == look % count).count();
        let counts =
            [LOOKS, COLOURS.len(), COLOURS.len() * SHAPES.len(), COLOURS.len() * DASHES.len(), SHAPES.len()];
        Self((0..LOOKS).min_by_key(|&look| counts.map(|count| sharing(look, count))).unwrap_or(0))
    }
}

/// One look for each label of an experiment.
pub struct Looks(HashMap<String, Look>);

impl Looks {
    pub fn new(data: &Dataset) -> Self {
        let labelled = data.column("label").distinct(&data.all());
        let mut entries: Vec<_> = labelled.into_iter().map(|row| &data.rows[row]).collect();
        entries.sort_by_key(|row| !row.label.eq_ignore_ascii_case(&row.method));
        let mut taken = Vec::new();
        let mut looks = HashMap::new();
        // A method's own name, or else its first label, gets its look. The others get what is left.
        let mut others = Vec::new();
        for row in entries {
            match ROSTER.split_whitespace().position(|name| name == row.method).map(Look) {
                Some(look) if !taken.contains(&look) => {
                    taken.push(look);
                    looks.insert(row.label.clone(), look);
                }
                _ => others.push(row.label.clone()),
            }
        }
        for label in others {
            let look = Look::unlike(&taken);
            taken.push(look);
            looks.insert(label, look);
        }
        Self(looks)
    }

    /// For the series of one figure, given their labels. Series that share a label get looks of their own.
    pub fn for_series(&self, labels: &[&str]) -> Vec<Look> {
        let own = |label: &&str| self.0.get(*label).copied().unwrap_or(Look(0));
        let mut taken: Vec<Look> = labels.iter().map(own).collect();
        taken.dedup();
        let look = |(index, label): (usize, &&str)| {
            if !labels[..index].contains(label) {
                return own(label);
            }
            let look = Look::unlike(&taken);
            taken.push(look);
            look
        };
        labels.iter().enumerate().map(look).collect()
    }
}
