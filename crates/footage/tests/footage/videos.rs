use crate::{assert_refused, write_video};
use ndarray::array;
use rpca_core::Mask;
use rpca_footage::score::count;
use rpca_footage::{Dataset, Video, discover, mask_name, write_mask};
use rpca_measures::Counts;
use std::fs;
use std::path::Path;
use tempfile::tempdir;

/// TP + FN and FP + TN, which no mask changes.
fn totals(folder: &Path) -> (u64, u64) {
    let (video, mut counts) = (Video::open(folder).unwrap(), Counts::default());
    for &place in &video.scored {
        let truth = video.truth(place).unwrap().unwrap();
        count(&mut counts, &Mask::zeros(truth.dim()), &truth);
    }
    (counts.false_negatives, counts.true_negatives)
}

#[test]
fn shadow_is_background_two_levels_are_skipped_and_only_255_is_foreground() {
    let truth = array![[0, 50, 85, 170, 255], [0, 50, 85, 170, 255], [0, 0, 0, 255, 255]];
    let mask = array![[255; 5], [0; 5], [254; 5]];
    let mut counts = Counts::default();
    count(&mut counts, &mask, &truth);
    assert_eq!(
        counts,
        Counts { true_positives: 1, false_positives: 2, false_negatives: 3, true_negatives: 5 }
    );
}

#[test]
fn the_two_regions_of_interest_are_obeyed_with_their_oddities() {
    let root = tempdir().unwrap();
    let folder = write_video(root.path(), "video", 12);
    let scored_pixels = || <[u64; 2]>::from(totals(&folder)).iter().sum::<u64>();
    write_mask(
        &folder.join("ROI.bmp"),
        &Mask::from_shape_fn((24, 40), |(_, x)| if x < 10 { 255 } else { 0 }),
    )
    .unwrap();
    fs::write(folder.join("temporalROI.txt"), "10 500").unwrap();
    assert_eq!(scored_pixels(), 3 * 24 * 10);
    assert!(!Video::open(&folder).unwrap().is_whole());

    fs::write(folder.join("temporalROI.txt"), "ten").unwrap();
    assert_refused(Video::open(&folder), "two numbers");
    for file in ["ROI.bmp", "temporalROI.txt", "groundtruth/gt000004.png"] {
        fs::remove_file(folder.join(file)).unwrap();
    }
    assert_eq!(scored_pixels(), 11 * 24 * 32);
}

#[test]
fn masks_of_frames_numbered_from_zero_may_be_numbered_from_either() {
    let root = tempdir().unwrap();
    let folder = write_video(root.path(), "video", 12);
    fs::remove_file(folder.join("temporalROI.txt")).unwrap();
    for (old, new) in [("input/in", "input/Name2_"), ("groundtruth/gt", "groundtruth/gt")] {
        let file = |start, number: usize| folder.join(format!("{start}{number:06}.png"));
        (0..12).for_each(|place| fs::rename(file(old, place + 1), file(new, place)).unwrap());
    }
    let video = Video::open(&folder).unwrap();
    for first in [0, 1] {
        let masks = tempdir().unwrap();
        for place in 0..12 {
            write_mask(&masks.path().join(mask_name(first + place)), &video.truth(place).unwrap().unwrap())
                .unwrap();
        }
        assert_eq!(video.score_folder(masks.path()).unwrap().f1(), Some(1.0));
        for file in fs::read_dir(masks.path()).unwrap() {
            write_mask(
                &file.unwrap().path(),
                &Mask::ones(video.truth(video.scored[0]).unwrap().unwrap().dim()),
            )
            .unwrap();
        }
        assert_refused(video.score_folder(masks.path()), "go up to 1, but only 255");
        fs::remove_file(masks.path().join(mask_name(7))).unwrap();
        assert_refused(video.score_folder(masks.path()), "bin000007.png is missing");
    }
}

#[test]
fn a_sets_videos_are_found_once_each_at_any_depth_but_fragments_are_not() {
    let root = tempdir().unwrap();
    for place in [
        "a/dataset/baseline/highway",
        "b/baseline/highway",
        "b/badWeather/skating",
        "fragments/abandonedBox",
        "SBI2015/Board",
        ".unpacking/baseline/office",
    ] {
        write_video(root.path(), place, 10);
    }
    let found = discover(root.path()).unwrap();
    let names = |set| {
        Dataset::find(set).unwrap().select(&found).into_iter().map(|video| video.name).collect::<Vec<_>>()
    };
    assert_eq!(found.len(), 5);
    assert_eq!(names("cdnet2012"), ["highway"]);
    assert_eq!(names("cdnet2014"), ["skating", "highway"]);
    assert_eq!(names("sbi"), ["Board"]);
}

#[test]
fn the_manifests_list_every_video() {
    let videos = |set| Dataset::find(set).unwrap().videos();
    assert_eq!(["cdnet2012", "cdnet2014", "sbi"].map(|set| videos(set).len()), [31, 53, 14]);
    assert!(videos("cdnet2012").iter().all(|video| video.frames.is_some()));
}

#[test]
fn real_videos_have_the_totals_of_the_official_comparator() {
    let Some(data) = std::env::var_os("RPCA_DATA") else {
        return eprintln!("left out: RPCA_DATA is not set");
    };
    let found = discover(data.as_ref()).unwrap();
    for (category, name, expected) in [
        ("baseline", "highway", (5_457_989, 86_654_469)),
        ("baseline", "office", (8_642_094, 116_538_686)),
        ("baseline", "pedestrians", (670_862, 67_569_107)),
        ("cameraJitter", "traffic", (3_160_756, 47_613_706)),
        ("fragments", "abandonedBox", (31_875, 325_794)),
    ] {
        match found.iter().find(|video| video.category == category && video.name == name) {
            Some(video) => assert_eq!(totals(&video.folder), expected, "{name}"),
            None => eprintln!("left out: {category}/{name} is not under RPCA_DATA"),
        }
    }
}
