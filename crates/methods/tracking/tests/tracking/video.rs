use crate::Run;
use rpca_conformance::fixtures::Clip;
use rpca_core::{FrameShape, Hints};
use rpca_linalg::{Matrix, Random, vector};
use rpca_measures::Counts;
use serde_json::{Value, json};

/// The first 40 frames are empty, and are the training samples.
fn clip() -> Clip {
    Clip::new(24, 32, 200, 40)
}

fn run(name: &str, params: Value, rank: usize, clip: &Clip) -> Run {
    let hints = Hints { training: Some(40), ..Hints::with_rank(rank) };
    Run::new(name, params, &clip.data, hints, Some(clip.shape)).unwrap()
}

/// Of the mask |S| > `threshold`.
fn f1(name: &str, params: Value, rank: usize, threshold: f64) -> f64 {
    let (clip, mut counts) = (clip(), Counts::default());
    let sparse = run(name, params, rank, &clip).sparse;
    let entries = sparse.as_slice().iter().zip(clip.foreground.as_slice());
    counts.add(entries.map(|(s, &real)| (s.abs() > threshold, real > 0.0)));
    counts.f1().unwrap()
}

#[test]
fn the_defaults_find_a_moving_square() {
    let by_support = [
        "norst",
        "norst-offline",
        "simple-reprocs",
        "reprocs",
        "modified-reprocs",
        "apsm",
        "incremental-skocaj",
    ];
    let by_size = ["grasta", "orpca", "omw-rpca", "prost", "roseta", "tf-orpca"];
    for (name, threshold) in
        by_support.map(|name| (name, 0.0)).into_iter().chain(by_size.map(|name| (name, 0.2)))
    {
        let score = f1(name, json!({}), 1, threshold);
        // With two passes, ROSETA's fit is hardly robust.
        assert!(score > if name == "roseta" { 0.85 } else { 0.95 }, "{name} has {score}");
    }
}

/// The prototype's clip, in grey levels: a white block crosses a background whose light wavers.
#[test]
fn tf_orpca_learns_a_bright_background_only_from_its_start_for_video() {
    let (shape, mut random) = (FrameShape { height: 24, width: 32, channels: 1 }, Random::new(1));
    let scene: Vec<f64> = (0..768).map(|_| random.uniform(50.0, 200.0)).collect();
    let background = Matrix::from_fn(768, 150, |i, t| scene[i] * (1.0 + 0.05 * (t as f64 / 15.0).sin()));
    let covered = |i: usize, t: usize| t >= 10 && (8..16).contains(&(i / 32)) && (i + t * 31) % 32 < 4;
    let data = Matrix::from_fn(768, 150, |i, t| {
        2.0 * random.normal() + if covered(i, t) { 250.0 } else { background[(i, t)] }
    });
    for rank in [1, 3] {
        let [video, plain] = [Some(shape), None].map(|frame| {
            Run::new("tf-orpca", json!({ "unit": 1 }), &data, Hints::with_rank(rank), frame).unwrap()
        });
        let mut counts = Counts::default();
        for t in 50..150 {
            counts.add(video.sparse.col(t).iter().enumerate().map(|(i, s)| (s.abs() > 20.0, covered(i, t))));
        }
        let (error, f1) = (video.error(&background, 50), counts.f1().unwrap());
        assert!(error < 0.03 && f1 > 0.99, "{error} and {f1} at rank {rank}");
        assert!(plain.error(&background, 50) > 0.9);
    }
}

#[test]
fn incpcp_finds_the_square_with_two_passes() {
    assert!(f1("incpcp", json!({ "passes": 2, "restart_ratio": 1e9 }), 1, 0.1) > 0.95);
}

#[test]
fn incpcp_starts_again_after_a_cut() {
    let mut clip = Clip::new(24, 32, 60, 60);
    clip.data.columns_mut().skip(30).for_each(|frame| vector::scale(frame, 2.0));
    assert_eq!(run("incpcp", json!({}), 1, &clip).changes, [31]);
}

#[test]
fn the_weights_of_li_keep_the_square_out_of_the_model() {
    let [weighted, plain] =
        [json!({}), json!({ "width": 1e9 })].map(|params| f1("incremental-li", params, 5, 0.1));
    assert!(weighted > 0.75 && weighted > plain + 0.1, "{weighted} and {plain}");
}
