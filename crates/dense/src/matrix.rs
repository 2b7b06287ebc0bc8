use ndarray::{Array2, ArrayView2, ShapeBuilder};
use std::ops::{Index, IndexMut, Range};

/// A borrowed matrix with any strides. `transpose`, `subrows` and `subcols` are free.
pub type View<'a> = faer::MatRef<'a, f64>;
pub type ViewMut<'a> = faer::MatMut<'a, f64>;

/// A column-major matrix without padding, so that it is also one slice and an ndarray.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    rows: usize,
    cols: usize,
    entries: Vec<f64>,
}

impl Matrix {
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self { rows, cols, entries: vec![0.0; rows * cols] }
    }

    /// The first `cols` columns of the identity.
    pub fn identity(rows: usize, cols: usize) -> Self {
        Self::from_fn(rows, cols, |i, j| f64::from(i == j))
    }

    /// Calls `entry(row, column)` down each column in turn.
    pub fn from_fn(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Self {
        let mut entries = Vec::with_capacity(rows * cols);
        for j in 0..cols {
            entries.extend((0..rows).map(|i| entry(i, j)));
        }
        Self { rows, cols, entries }
    }

    /// `entries` holds one column after another.
    pub fn from_vec(rows: usize, cols: usize, entries: Vec<f64>) -> Self {
        assert_eq!(entries.len(), rows * cols, "entries of a {rows} × {cols} matrix");
        Self { rows, cols, entries }
    }

    pub fn from_view(view: View) -> Self {
        let mut matrix = Self::default();
        matrix.assign(view);
        matrix
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    #[inline]
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    #[inline]
    pub fn as_slice(&self) -> &[f64] {
        &self.entries
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [f64] {
        &mut self.entries
    }

    #[inline]
    pub fn col(&self, j: usize) -> &[f64] {
        &self.entries[j * self.rows..][..self.rows]
    }

    #[inline]
    pub fn col_mut(&mut self, j: usize) -> &mut [f64] {
        &mut self.entries[j * self.rows..][..self.rows]
    }

    #[inline]
    pub fn columns(&self) -> std::slice::ChunksExact<'_, f64> {
        self.entries.chunks_exact(self.rows.max(1))
    }

    #[inline]
    pub fn columns_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.entries.chunks_exact_mut(self.rows.max(1))
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View::from_column_major_slice(&self.entries, self.rows, self.cols)
    }

    #[inline]
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::from_column_major_slice_mut(&mut self.entries, self.rows, self.cols)
    }

    /// The transpose, as a view.
    #[inline]
    pub fn t(&self) -> View<'_> {
        self.view().transpose()
    }

    #[inline]
    pub fn col_range(&self, cols: Range<usize>) -> View<'_> {
        self.view().subcols(cols.start, cols.len())
    }

    pub fn array(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape(self.shape().f(), &self.entries).expect("the shape fits the entries")
    }

    /// Takes a new shape, keeping the buffer if it is large enough. The entries are left arbitrary.
    pub fn reshape(&mut self, rows: usize, cols: usize) {
        if rows * cols > 2 * self.entries.capacity() {
            // Freed first, so that the old and the new buffer never count together.
            self.entries = Vec::new();
            self.entries = vec![0.0; rows * cols];
        }
        // Growing a little keeps the pages that are touched already.
        self.entries.reserve_exact((rows * cols).saturating_sub(self.entries.len()));
        self.entries.resize(rows * cols, 0.0);
        (self.rows, self.cols) = (rows, cols);
    }

    pub fn assign(&mut self, view: View) {
        self.reshape(view.nrows(), view.ncols());
        self.view_mut().copy_from(view);
    }

    /// Drops the columns from `cols` on.
    pub fn truncate(&mut self, cols: usize) {
        self.cols = self.cols.min(cols);
        self.entries.truncate(self.rows * self.cols);
    }

    pub fn push_col(&mut self, column: &[f64]) {
        assert_eq!(column.len(), self.rows, "length of the new column");
        self.entries.extend_from_slice(column);
        self.cols += 1;
    }

    /// `[self, other]`.
    pub fn beside(&self, other: &Self) -> Self {
        Self::from_vec(self.rows, self.cols + other.cols, [self.as_slice(), other.as_slice()].concat())
    }

    /// `self ← self + other`.
    pub fn add(&mut self, other: &Self) {
        assert_eq!(self.shape(), other.shape(), "shapes of the terms");
        self.entries.iter_mut().zip(&other.entries).for_each(|(sum, x)| *sum += x);
    }

    /// Multiplies column `j` by `factor(j)`.
    pub fn scale_cols(&mut self, factor: impl Fn(usize) -> f64) {
        for (j, column) in self.columns_mut().enumerate() {
            let factor = factor(j);
            column.iter_mut().for_each(|x| *x *= factor);
        }
    }

    pub fn is_finite(&self) -> bool {
        max_abs(&self.entries).is_finite()
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.col(j)[i]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        &mut self.col_mut(j)[i]
    }
}

/// Free for an array in Fortran order; any other is copied.
impl From<Array2<f64>> for Matrix {
    fn from(array: Array2<f64>) -> Self {
        let (rows, cols) = array.dim();
        if let Some(row_major) = array.as_slice() {
            return Self::from_view(View::from_row_major_slice(row_major, rows, cols));
        }
        if !array.t().is_standard_layout() {
            return Self::from_fn(rows, cols, |i, j| array[(i, j)]);
        }
        let (mut entries, offset) = array.into_raw_vec_and_offset();
        entries.drain(..offset.unwrap_or(0));
        entries.truncate(rows * cols);
        Self { rows, cols, entries }
    }
}

impl From<Matrix> for Array2<f64> {
    fn from(matrix: Matrix) -> Self {
        Self::from_shape_vec(matrix.shape().f(), matrix.entries).expect("the shape fits the entries")
    }
}

/// The largest magnitude; NaN if any entry is.
pub fn max_abs(a: &[f64]) -> f64 {
    // Magnitudes are ordered as their bits are, and an integer maximum vectorises.
    f64::from_bits(pulp::Arch::new().dispatch(
        #[inline(always)]
        || a.iter().fold(0, |largest, x| largest.max(x.abs().to_bits())),
    ))
}
