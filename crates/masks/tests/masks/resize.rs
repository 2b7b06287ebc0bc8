use rpca_core::{Frame, FrameShape, Mask};
use rpca_linalg::Random;
use rpca_masks::Resize;

#[test]
fn a_working_pixel_is_the_mean_of_its_square_even_at_the_edges() {
    let mut random = Random::new(1);
    for (channels, grey, factor) in
        [(3, true, 1), (3, false, 1), (3, true, 2), (3, true, 3), (3, false, 4), (1, false, 2), (1, true, 50)]
    {
        let frame = Frame::from_shape_simple_fn((7, 10, channels), || random.below(256) as u8);
        let resize = Resize::new(FrameShape { height: 7, width: 10, channels }, factor, grey);
        let level = |y: usize, x: usize, c: usize| match (channels, grey) {
            (3, true) => (0..3).map(|c| [0.299, 0.587, 0.114][c] * f64::from(frame[[y, x, c]])).sum(),
            _ => f64::from(frame[[y, x, c]]),
        };
        let (column, working) = (resize.column(&frame), resize.working);
        assert_eq!(column.len(), working.entries());
        for (index, found) in column.into_iter().enumerate() {
            let (pixel, c) = (index / working.channels, index % working.channels);
            let inside = |&(y, x): &(usize, usize)| y / factor * working.width + x / factor == pixel;
            let square: Vec<f64> =
                (0..70).map(|k| (k / 10, k % 10)).filter(inside).map(|(y, x)| level(y, x, c)).collect();
            assert!((255.0 * found - square.iter().sum::<f64>() / square.len() as f64).abs() < 1e-9);
        }
    }
}

#[test]
fn masks_return_to_full_size_in_place() {
    for factor in [1, 2, 3, 11, 12] {
        let resize = Resize::new(FrameShape { height: 7, width: 11, channels: 3 }, factor, true);
        let small =
            Mask::from_shape_fn((resize.working.height, resize.working.width), |(y, x)| (11 * y + x) as u8);
        let expected = Mask::from_shape_fn((7, 11), |(y, x)| small[[y / factor, x / factor]]);
        assert_eq!(resize.enlarge_mask(&small), expected);
    }
}
