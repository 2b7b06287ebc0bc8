use crate::Matrix;

/// Some entries of a matrix, by column, with the rows of each column in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Entries {
    pub rows: usize,
    /// Column `j` is `starts[j]..starts[j + 1]` of `row_of` and `values`.
    pub starts: Vec<usize>,
    pub row_of: Vec<u32>,
    pub values: Vec<f64>,
}

impl Entries {
    /// The entries of `matrix` that `keep` accepts, asked down each column in turn.
    pub fn select(matrix: &Matrix, keep: impl FnMut(f64) -> bool) -> Self {
        Self::collect(matrix.rows(), matrix.columns().map(|column| (0..).zip(column)), keep)
    }

    /// Those of these entries that `keep` accepts, asked in order.
    pub fn filter(&self, keep: impl FnMut(f64) -> bool) -> Self {
        let columns = (0..self.shape().1).map(|j| self.col(j));
        Self::collect(self.rows, columns.map(|(rows, values)| rows.iter().copied().zip(values)), keep)
    }

    fn collect<'a>(
        rows: usize,
        columns: impl Iterator<Item = impl Iterator<Item = (u32, &'a f64)>>,
        mut keep: impl FnMut(f64) -> bool,
    ) -> Self {
        let mut entries = Self { rows, starts: vec![0], row_of: Vec::new(), values: Vec::new() };
        let (mut row_of, mut values) = (vec![0; rows], vec![0.0; rows]);
        for column in columns {
            // Every entry is written, and the next overwrites it unless it is kept: a branch would miss.
            let mut kept = 0;
            for (row, &value) in column {
                (row_of[kept], values[kept]) = (row, value);
                kept += usize::from(keep(value));
            }
            entries.row_of.extend_from_slice(&row_of[..kept]);
            entries.values.extend_from_slice(&values[..kept]);
            entries.starts.push(entries.values.len());
        }
        entries.row_of.shrink_to_fit();
        entries.values.shrink_to_fit();
        entries
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.starts.len() - 1)
    }

    /// The rows and the values of column `j`.
    #[inline]
    pub fn col(&self, j: usize) -> (&[u32], &[f64]) {
        let range = self.starts[j]..self.starts[j + 1];
        (&self.row_of[range.clone()], &self.values[range])
    }

    /// The matrix, with `absent` where it has no entry.
    pub fn to_dense(&self, absent: f64) -> Matrix {
        let mut matrix = Matrix::zeros(self.rows, self.shape().1);
        for (j, column) in matrix.columns_mut().enumerate() {
            column.fill(absent);
            let (rows, values) = self.col(j);
            rows.iter().zip(values).for_each(|(&row, &value)| column[row as usize] = value);
        }
        matrix
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.row_of) + size_of_val(&*self.values)
    }
}
