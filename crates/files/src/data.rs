//! A user's matrix with one sample a column, and what is needed to give an answer back in its form.

use ndarray::{Array2, ArrayD, ArrayViewD, Ix2};
use rpca_core::{FrameShape, Hints, Problem, Result, decline};
use rpca_linalg::{Entries, Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Which way the samples lie in a file. In a stack of frames, rows are the first axis and columns the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Samples {
    #[default]
    Columns,
    Rows,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// NaN marks a missing entry.
    Dense(Matrix),
    Observed(Entries),
}

/// The names of a table's rows and columns, as the file has them. Each list is empty or complete.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    pub columns: Vec<String>,
    /// Each column of text: its heading, and its cells.
    pub labels: Vec<(String, Vec<String>)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// Of the array in the file.
    pub shape: Vec<usize>,
    pub samples: Samples,
    pub names: Names,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub values: Values,
    pub layout: Layout,
    /// What the reader left out or took for granted, for the user to check.
    pub notes: Vec<String>,
}

impl Values {
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Dense(matrix) => matrix.shape(),
            Self::Observed(entries) => entries.shape(),
        }
    }

    /// With NaN where an entry is missing.
    pub fn dense(&self) -> Cow<'_, Matrix> {
        match self {
            Self::Dense(matrix) => Cow::Borrowed(matrix),
            Self::Observed(entries) => Cow::Owned(entries.to_dense(f64::NAN)),
        }
    }

    pub fn problem(&self, hints: Hints, frame: Option<FrameShape>) -> Result<Problem<'_>> {
        let mut problem = match self {
            Self::Dense(matrix) => Problem::new(matrix, hints),
            Self::Observed(entries) => Problem::observed(entries, hints),
        }?;
        problem.frame = frame;
        Ok(problem)
    }
}

impl Layout {
    /// The shape of one sample, if it is a picture.
    pub fn frame(&self) -> Option<FrameShape> {
        match *self.sample_shape() {
            [height, width] => Some(FrameShape { height, width, channels: 1 }),
            [height, width, channels @ (1 | 3)] => Some(FrameShape { height, width, channels }),
            _ => None,
        }
    }

    fn sample_shape(&self) -> &[usize] {
        match self.samples {
            Samples::Rows => &self.shape[1..],
            Samples::Columns => &self.shape[..self.shape.len() - 1],
        }
    }

    /// The orientation in use, in words.
    pub fn describe(&self) -> String {
        let sides = |shape: &[usize]| shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ");
        let (count, lines, axis) = match self.samples {
            Samples::Rows => (self.shape[0], "rows", "first"),
            Samples::Columns => (self.shape[self.shape.len() - 1], "columns", "last"),
        };
        match self.sample_shape() {
            [features] => format!("{count} samples (the {lines}) of {features} features"),
            frame => format!("{count} frames (the {axis} axis) of {}", sides(frame)),
        }
    }

    /// The file's own name for a sample, if it has one.
    fn own_sample_name(&self, index: usize) -> Option<String> {
        self.own_name(self.samples == Samples::Rows, index)
    }

    pub fn own_feature_name(&self, index: usize) -> Option<String> {
        self.own_name(self.samples == Samples::Columns, index)
    }

    fn own_name(&self, is_row: bool, index: usize) -> Option<String> {
        if !is_row {
            return self.names.columns.get(index).cloned();
        }
        let cells: Vec<&str> = self.names.labels.iter().map(|(_, cells)| cells[index].as_str()).collect();
        (!cells.is_empty()).then(|| cells.join(" "))
    }

    /// Its own name, or its place in the file counted from 1.
    pub fn sample_name(&self, index: usize) -> String {
        let noun = match self.samples {
            _ if self.shape.len() > 2 => "frame",
            Samples::Rows => "row",
            Samples::Columns => "column",
        };
        self.own_sample_name(index).unwrap_or_else(|| format!("{noun} {}", index + 1))
    }

    pub fn feature_name(&self, index: usize) -> String {
        self.own_feature_name(index).unwrap_or_else(|| match (self.frame(), self.samples) {
            (Some(FrameShape { width, channels, .. }), _) => {
                format!("pixel x {}, y {}", index / channels % width + 1, index / channels / width + 1)
            }
            _ if self.shape.len() > 2 => format!("entry {}", index + 1),
            (_, Samples::Rows) => format!("column {}", index + 1),
            (_, Samples::Columns) => format!("row {}", index + 1),
        })
    }

    /// A matrix with one sample a column, shaped like the file's array.
    pub fn restore<'a>(&self, matrix: &'a Matrix) -> ArrayViewD<'a, f64> {
        let shape = [&[matrix.cols()], self.sample_shape()].concat();
        let stack =
            ArrayViewD::from_shape(shape, matrix.as_slice()).expect("the matrix has the data's shape");
        match self.samples {
            Samples::Rows => stack,
            Samples::Columns => stack.permuted_axes((1..self.shape.len()).chain([0]).collect::<Vec<_>>()),
        }
    }
}

impl Data {
    pub(crate) fn of_array(array: ArrayD<f64>, samples: Samples, names: Names) -> Result<Self> {
        let layout = Layout { shape: array.shape().into(), samples, names };
        if array.ndim() < 2 || array.is_empty() {
            return decline(format!("its array has the shape {:?}, which is not a matrix", layout.shape));
        }
        let last = array.ndim() - 1;
        let samples_first = match samples {
            Samples::Rows => array,
            Samples::Columns => array.permuted_axes([last].into_iter().chain(0..last).collect::<Vec<_>>()),
        };
        let sides: (usize, usize) = (samples_first.shape()[0], layout.sample_shape().iter().product());
        let flat: Array2<f64> = match last {
            1 => samples_first.into_dimensionality::<Ix2>(),
            _ => samples_first.into_shape_clone(sides),
        }
        .expect("the sides hold every entry");
        let matrix = Matrix::from(flat.reversed_axes());
        // The search is slow, and the maximum that rules it out is not.
        if !vector::max_abs(matrix.as_slice()).is_finite()
            && let Some(at) = matrix.as_slice().iter().position(|x| x.is_infinite())
        {
            let (sample, feature) = (layout.sample_name(at / sides.1), layout.feature_name(at % sides.1));
            return decline(format!("the entry in {feature}, {sample} is infinite; NaN marks a missing one"));
        }
        Ok(Self { values: Values::Dense(matrix), layout, notes: Vec::new() })
    }
}
