//! Leading singular values, to the accuracy of a chart.
//!
//! Exact ones are slow where noise makes them crowd together. These are the values of A·Q, where Q is a basis of
//! AᵀR, (AᵀA)AᵀR, (AᵀA)²AᵀR… for a random R.

use rpca_core::Result;
use rpca_linalg::{Eigen, Matrix, Random, View, gram, multiply, orthonormalize, project_out, vector};

const BLOCKS: usize = 6;
const NARROWEST_BLOCK: usize = 8;
/// A block that keeps less than this share of its norm outside the earlier ones holds nothing new.
const NOTHING_NEW: f64 = 1e-13;
/// Squaring loses the values under this share of the largest.
const RESOLUTION: f64 = 1e-6;

/// Up to `count` values, without those under a millionth of the first.
///
/// One that stands clear of the rest is exact, and one in a crowd may be a few percent low.
pub fn leading_values(matrix: &Matrix, count: usize) -> Result<Vec<f64>> {
    let tall = if matrix.rows() >= matrix.cols() { matrix.view() } else { matrix.t() };
    let width = count.next_multiple_of(NARROWEST_BLOCK);
    let squares = if tall.ncols() <= 2 * BLOCKS * width { gram(tall) } else { krylov_gram(tall, width)? };
    let squares = Eigen::new(squares.view())?.values;
    let resolved = squares.iter().take(count).filter(|&&square| square > RESOLUTION.powi(2) * squares[0]);
    Ok(resolved.map(|square| square.sqrt()).collect())
}

/// QᵀAᵀAQ.
fn krylov_gram(tall: View, width: usize) -> Result<Matrix> {
    let mut block = multiply(tall.transpose(), Random::new(0).normal_matrix(tall.nrows(), width).view());
    let [mut basis, mut images] = [(); 2].map(|()| Matrix::zeros(tall.ncols(), 0));
    for _ in 0..BLOCKS {
        let norm = vector::norm(block.as_slice());
        project_out(&mut block, basis.view());
        if basis.cols() > 0 && vector::norm(block.as_slice()) <= NOTHING_NEW * norm {
            break;
        }
        // Taken whole, the basis stays orthonormal even where the block has lost rank.
        let mut wider = basis.beside(&block);
        orthonormalize(&mut wider)?;
        let fresh = Matrix::from_view(wider.col_range(basis.cols()..wider.cols()));
        block = multiply(tall.transpose(), multiply(tall, fresh.view()).view());
        (basis, images) = (basis.beside(&fresh), images.beside(&block));
    }
    Ok(multiply(basis.t(), images.view()))
}
