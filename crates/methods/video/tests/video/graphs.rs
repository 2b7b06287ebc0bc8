use rpca_core::FrameShape;
use rpca_linalg::{Eigen, Matrix, Random, vector};
use rpca_video::graph::{Frames, Laplacian, Pixels, Points};

const SHAPE: FrameShape = FrameShape { height: 4, width: 5, channels: 2 };

fn clip() -> Matrix {
    let mut random = Random::new(1);
    Matrix::from_fn(SHAPE.entries(), 30, |_, _| random.uniform(0.0, 1.0))
}

#[test]
fn pixels_know_the_products_of_their_neighbours() {
    // Large enough for products to cross from one band of rows into the next.
    let shape = FrameShape { height: 37, width: 31, channels: 2 };
    let clip = Random::new(1).normal_matrix(shape.entries(), 5);
    let (pixels, rows) = (Pixels::new(&clip, shape), Matrix::from_view(clip.t()));
    for near in (0..pixels.count()).map(|point| pixels.candidates(point)) {
        for (&a, &b) in near.iter().flat_map(|a| near.iter().map(move |b| (a, b))) {
            assert!((pixels.product(a, b) - vector::dot(rows.col(a), rows.col(b))).abs() < 1e-12);
        }
    }
}

#[test]
fn laplacians_are_symmetric_with_a_spectrum_from_zero_to_two() {
    let (pixels, frames) = (Pixels::new(&clip(), SHAPE), Frames::new(&clip()));
    for (laplacian, size) in [
        (Laplacian::of_neighbours(&pixels, 4), 40),
        (Laplacian::of_neighbours(&frames, 10), 30),
        (Laplacian::of_sparse_codes(&pixels, 8, 0.01), 40),
        (Laplacian::of_sparse_codes(&frames, 10, 0.01), 30),
    ] {
        let mut dense = Matrix::identity(size, size);
        laplacian.smooth(&mut dense, 0.0, -1.0);
        assert_eq!(dense, Matrix::from_view(dense.t()));
        let values = Eigen::new(dense.view()).unwrap().values;
        assert!((0.5..=2.0).contains(&values[0]) && values[size - 1].abs() < 1e-12, "{values:?}");
    }
}
