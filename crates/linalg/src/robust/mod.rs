//! Kernels for fitting a matrix to the entries that are judged clean.

mod gradient;
mod influence;
mod mixture;
mod outer;
mod passes;
mod side;
mod squares;
mod tiles;

pub use gradient::downhill;
pub use influence::Influence;
pub use mixture::{Mixture, clean_chance};
pub use outer::Outer;
pub use passes::{LineSums, line_sizes, line_sums, rescale_and_add, step_towards};
pub use side::Side;
pub use squares::Squares;
