//! Each mechanism on a clip that needs it, with and without it.

use rpca_auto_video::AutoVideo;
use rpca_conformance::Verdict;
use rpca_core::{Context, Frame, FrameShape, Mask, Registry, Segment};
use rpca_linalg::Random;

const SHAPE: FrameShape = FrameShape { height: 48, width: 64, channels: 1 };

fn scene(y: usize, x: usize) -> f64 {
    100.0 + 25.0 * (x as f64 / 3.0).sin() + 25.0 * (y as f64 / 2.5).cos()
}

fn in_square(y: usize, x: usize) -> bool {
    (14..34).contains(&y) && (20..40).contains(&x)
}

/// The area of the last mask of a clip whose levels follow the time, the row and the column.
fn last_area(method: AutoVideo, length: usize, level: impl Fn(usize, usize, usize) -> f64) -> usize {
    let (mut context, mut random, mut areas) = (Context::new(1), Random::new(1), Vec::new());
    let mut sink = |mask: &Mask| areas.push(mask.iter().filter(|&&pixel| pixel > 0).count());
    let mut segmenter = method.start(SHAPE, None, &mut context).unwrap();
    for t in 0..length {
        let frame = Frame::from_shape_fn((48, 64, 1), |(y, x, _)| (level(t, y, x) + random.normal()) as u8);
        segmenter.push(&frame, &mut sink, &mut context).unwrap();
    }
    assert_eq!(areas.len(), length, "past the start-up, no mask waits");
    areas[length - 1]
}

#[test]
fn conforms() {
    let mut registry = Registry::default();
    rpca_auto_video::register(&mut registry);
    for finding in rpca_conformance::check(&registry, "auto-video").unwrap() {
        assert!(!matches!(finding.verdict, Verdict::Failed(_)), "{}: {:?}", finding.check, finding.verdict);
    }
}

#[test]
fn a_stopped_object_stays_until_patience_ends() {
    let clip = |t, y, x| if t >= 50 && in_square(y, x) { 230.0 } else { scene(y, x) };
    assert!((350..500).contains(&last_area(AutoVideo::default(), 300, clip)));
    assert_eq!(last_area(AutoVideo { patience: 100, ..AutoVideo::default() }, 300, clip), 0);
}

#[test]
fn the_ghost_of_an_object_in_the_first_frames_goes() {
    let clip = |t, y, x| if t < 50 && in_square(y, x) { 230.0 } else { scene(y, x) };
    assert_eq!(last_area(AutoVideo::default(), 90, clip), 0);
    assert!(last_area(AutoVideo { ghosts: false, ..AutoVideo::default() }, 90, clip) > 350);
}

#[test]
fn a_jolt_is_not_foreground() {
    let clip = |t, y, x| if t < 59 { scene(y, x) } else { scene(y + 4, x + 4) };
    // The camera's directions would explain any shift of these sine waves.
    let rigid = AutoVideo { camera: false, ..AutoVideo::default() };
    assert_eq!(last_area(rigid, 60, clip), 0);
    assert!(last_area(AutoVideo { align: false, ..rigid }, 60, clip) > 100);
}

#[test]
fn a_change_of_exposure_is_not_foreground() {
    let clip = |t, y, x| scene(y, x) * if t < 59 { 1.0 } else { 1.5 };
    assert_eq!(last_area(AutoVideo::default(), 60, clip), 0);
    assert!(last_area(AutoVideo { camera: false, ..AutoVideo::default() }, 60, clip) > 1000);
}

#[test]
fn the_subspace_learns_a_light_that_recurs() {
    let clip = |t: usize, y, x| {
        let lamp = if t < 599 { 10.0 * (t as f64 / 2.0).sin() } else { 40.0 };
        scene(y, x) + if x < 20 { lamp } else { 0.0 }
    };
    assert_eq!(last_area(AutoVideo::default(), 600, clip), 0);
    assert!(last_area(AutoVideo { directions: 0, ..AutoVideo::default() }, 600, clip) > 500);
}

#[test]
fn masks_do_not_depend_on_the_threads() {
    // Large enough for three bands, with a square that crosses from each into the next.
    let (shape, mut random) = (FrameShape { height: 211, width: 237, channels: 3 }, Random::new(1));
    let frame = |t: usize| {
        Frame::from_shape_fn((shape.height, shape.width, 3), |(y, x, _)| {
            let covered = (t * 14..t * 14 + 30).contains(&y) && (100..130).contains(&x);
            (if covered { 170.0 } else { scene(y, x) } + 8.0 * random.normal()) as u8
        })
    };
    let (clip, method) =
        ((0..14).map(frame).collect::<Vec<_>>(), AutoVideo { startup: 9, ..AutoVideo::default() });
    let masks = || {
        let (mut context, mut masks) = (Context::new(1), Vec::new());
        let mut segmenter = method.start(shape, None, &mut context).unwrap();
        for frame in &clip {
            segmenter.push(frame, &mut |mask| masks.push(mask.clone()), &mut context).unwrap();
        }
        masks
    };
    let [one, three] = [1, 3]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(masks));
    assert!(one == three && one[10].iter().any(|&pixel| pixel > 0));
}

#[test]
fn frames_of_the_wrong_shape_are_declined() {
    let (method, mut context) = (AutoVideo::default(), Context::new(1));
    assert!(method.start(FrameShape { channels: 2, ..SHAPE }, None, &mut context).is_err());
    let mut segmenter = method.start(SHAPE, None, &mut context).unwrap();
    assert!(segmenter.push(&Frame::zeros((64, 48, 1)), &mut |_| {}, &mut context).is_err());
}
