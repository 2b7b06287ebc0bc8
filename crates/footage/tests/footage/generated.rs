use crate::{assert_refused, small_clip};
use rpca_footage::score::{MOVING, SHADOW, moving_pixels};
use rpca_footage::{Challenge, Clip, Video, discover};

#[test]
fn a_clip_on_disk_is_the_clip_in_memory_and_stays_labelled_synthetic() {
    let (root, clip) = (tempfile::tempdir().unwrap(), small_clip(Challenge::Shadows, 12));
    let video = Video::open(&clip.write(root.path()).unwrap()).unwrap();
    assert_eq!(video.scored, Video::generated(clip.clone()).scored);
    for (place, frame) in video.footage.frames(0..12).unwrap().enumerate() {
        assert_eq!(frame.unwrap(), clip.frame(place));
        assert_eq!(video.truth(place).unwrap(), (place >= 6).then(|| clip.truth(place)));
    }
    assert!(discover(root.path()).unwrap()[0].synthetic);
    assert_refused(clip.write(root.path()), "already exists");
}

/// Published rows name their seeds, so a faster way of drawing must not change a pixel.
#[test]
fn the_clips_are_pinned() {
    let digests = Challenge::ALL.map(|challenge| {
        let clip = Clip::new(challenge, 48, 32, 40, 1).unwrap();
        clip.frame(34)
            .iter()
            .chain(&clip.truth(34))
            .zip(1..)
            .map(|(&level, at)| u64::from(level) * at)
            .sum::<u64>()
    });
    assert_eq!(digests, [1403528902, 1189031828, 1311886579, 1272293518, 1469288510, 1193496108]);
}

#[test]
fn the_seed_decides_the_clip() {
    let frame = |seed| Clip::new(Challenge::Jitter, 32, 24, 20, seed).unwrap().frame(15);
    assert_eq!(frame(1), frame(1));
    assert_ne!(frame(1), frame(2));
    assert_refused(Clip::new(Challenge::Plain, 1 << 20, 24, 20, 1), "4096");
}

#[test]
fn each_clip_has_objects_and_its_own_challenge_alone() {
    for challenge in Challenge::ALL {
        let clip = small_clip(challenge, 400);
        let truths: Vec<_> = clip.scored().map(|place| clip.truth(place)).collect();
        assert!(truths.iter().filter(|truth| moving_pixels(truth) > 0).count() > 100, "{challenge:?}");
        assert_eq!(moving_pixels(&clip.truth(195)), 0);

        let (early, later) = (clip.frame(0), clip.frame(7));
        let changed = early.iter().zip(&later).filter(|(a, b)| a.abs_diff(**b) > 25).count();
        let stands = |truths: &[rpca_footage::score::Truth]| {
            truths[0].indexed_iter().any(|(at, _)| truths.iter().all(|truth| truth[at] == MOVING))
        };
        assert_eq!(
            changed > 5,
            matches!(challenge, Challenge::MovingBackground | Challenge::Jitter),
            "{challenge:?}"
        );
        assert_eq!(truths.windows(69).any(stands), challenge == Challenge::StoppingObjects, "{challenge:?}");
        assert_eq!(truths.iter().flatten().any(|&level| level == SHADOW), challenge == Challenge::Shadows);
        assert_eq!(
            early.rows().into_iter().all(|pixel| pixel[0] == pixel[2]),
            challenge == Challenge::Thermal
        );
    }
}

#[test]
fn the_truth_holds_every_pixel_that_an_object_changes() {
    let clip = small_clip(Challenge::Plain, 400);
    let (empty, mut inside) = (clip.frame(190), 0);
    for place in clip.scored().step_by(9) {
        let truth = clip.truth(place);
        for ((y, x, c), _) in
            clip.frame(place).indexed_iter().filter(|&(at, level)| level.abs_diff(empty[at]) > 35)
        {
            assert_eq!(truth[[y, x]], MOVING, "frame {place}, channel {c}");
            inside += 1;
        }
    }
    assert!(inside > 200);
}
