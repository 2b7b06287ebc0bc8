//! The checks of a method that takes 8-bit frames only.

use crate::fixtures::Clip;
use crate::{Check, Outcome, Subject, Verdict, require};
use rpca_core::{Context, Error, Frame, FrameShape, Mask, Method, Params};
use rpca_measures::Counts;

pub(crate) const CHECKS: &[Check] =
    &[("easy", easy), ("shapes", shapes), ("degenerate", degenerate), ("repeatable", repeatable)];

fn segment(subject: Subject, frames: &[Frame]) -> rpca_core::Result<Vec<Mask>> {
    let solver = subject.registry.solver(subject.entry.facts.name, &Params::new())?;
    let Method::Segment(method) = &solver.method else { unreachable!("only segmenters get these checks") };
    let (height, width, channels) = frames[0].dim();
    let (mut context, mut masks) = (Context::new(1), Vec::new());
    let mut sink = |mask: &Mask| masks.push(mask.clone());
    let mut segmenter =
        method.start(FrameShape { height, width, channels }, Some(frames.len()), &mut context)?;
    for frame in frames {
        segmenter.push(frame, &mut sink, &mut context)?;
    }
    segmenter.flush(&mut sink, &mut context)?;
    let is_valid = |mask: &Mask| mask.dim() == (height, width) && mask.iter().all(|&x| x == 0 || x == 255);
    if masks.len() != frames.len() || !masks.iter().all(is_valid) {
        return Err(Error::Failed(
            "it did not give one mask of 0 and 255, of the frame's size, for each frame".into(),
        ));
    }
    Ok(masks)
}

fn frames_of(clip: &Clip, channels: usize) -> Vec<Frame> {
    let FrameShape { height, width, .. } = clip.shape;
    let frame = |column: &[f64]| {
        Frame::from_shape_fn((height, width, channels), |(y, x, _)| {
            (255.0 * column[y * width + x]).round() as u8
        })
    };
    clip.data.columns().map(frame).collect()
}

fn easy(subject: Subject) -> Outcome {
    let (clip, mut counts) = (Clip::new(96, 128, 80, 40), Counts::default());
    for channels in [1, 3] {
        let masks = segment(subject, &frames_of(&clip, channels)).map_err(|e| e.to_string())?;
        counts.add(
            masks
                .iter()
                .flatten()
                .zip(clip.foreground.as_slice())
                .map(|(&found, &real)| (found > 0, real > 0.0)),
        );
    }
    let (error, bound) = (1.0 - counts.f1().unwrap_or(0.0), subject.entry.facts.conformance.error_bound);
    require(error < bound, format!("1 − F1 is {error:.3}; the bound is {bound}"))
}

fn shapes(subject: Subject) -> Outcome {
    for (height, width) in [(300, 40), (40, 300), (37, 53), (3, 2), (1, 1)] {
        match segment(subject, &frames_of(&Clip::new(height, width, 6, 3), 3)) {
            Ok(_) => {}
            Err(Error::Declined(_)) if height < 8 => {}
            Err(error) => return Err(format!("{height} × {width}: {error}")),
        }
    }
    Ok(Verdict::Passed("tall, wide, odd and tiny frames".into()))
}

fn degenerate(subject: Subject) -> Outcome {
    for (level, count) in [(0, 30), (255, 30), (100, 1)] {
        let masks = segment(subject, &vec![Frame::from_elem((24, 32, 3), level); count])
            .map_err(|e| e.to_string())?;
        if masks.iter().flatten().any(|&x| x > 0) {
            return Err(format!("it finds foreground in {count} frames of constant {level}"));
        }
    }
    Ok(Verdict::Passed("constant frames give empty masks".into()))
}

fn repeatable(subject: Subject) -> Outcome {
    let frames = frames_of(&Clip::new(48, 64, 40, 10), 3);
    let run = || segment(subject, &frames).map_err(|e| e.to_string());
    let same = run()? == run()?;
    require(same, format!("the same seed gives {} masks", if same { "the same" } else { "other" }))
}
