use crate::{Factors, Matrix, View};

/// For work that treats the rows and the columns alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Rows,
    Cols,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Rows, Self::Cols];

    pub fn other(self) -> Self {
        if self == Self::Rows { Self::Cols } else { Self::Rows }
    }

    /// The matrix with these lines as its rows.
    pub fn lines(self, matrix: &Matrix) -> View<'_> {
        if self == Self::Rows { matrix.view() } else { matrix.t() }
    }

    /// The factor that has a row for each of these lines, and the other.
    pub fn factors(self, Factors { left, right }: &mut Factors) -> (&mut Matrix, &Matrix) {
        if self == Self::Rows { (left, right) } else { (right, left) }
    }
}
