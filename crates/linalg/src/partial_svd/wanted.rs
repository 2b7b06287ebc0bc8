//! Which singular triplets a caller wants, and when they are accurate enough.

/// The error allowed in a vector when the caller's own iteration will refine it.
pub(super) const ROUGH: f64 = 0.03;
pub(super) const EXACT: f64 = 1e-11;

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// With `next`, the value after these is wanted too, though not its vector.
    Leading {
        count: usize,
        tolerance: f64,
        next: bool,
    },
    Above(f64),
}

impl Wanted {
    pub fn roughly(count: usize, next: bool) -> Self {
        Self::Leading { count, tolerance: ROUGH, next }
    }

    pub fn count(self, values: &[f64]) -> usize {
        match self {
            Self::Leading { count, .. } => count,
            Self::Above(threshold) => values.iter().take_while(|&&value| value > threshold).count(),
        }
    }

    /// Squaring leaves an error of ε·σ₁²/σ in a value σ, and of ε·σ₁²/σ² in its vector.
    pub fn survives_squaring(self, values: &[f64]) -> bool {
        match self {
            Self::Leading { count, .. } => count == 0 || values[count - 1] > 1e-4 * values[0],
            Self::Above(threshold) => threshold >= 5e-8 * values[0],
        }
    }

    /// A vector's error is about how far it just moved times σ_last/σ, and falls by that squared a step.
    pub fn steps_to_settle(self, values: &[f64], moved: &[f64]) -> f64 {
        let count = self.count(values);
        let (largest, last) = (values[0], values[values.len() - 1]);
        let steps = |(&value, &moved): (&f64, &f64)| {
            let ratio = if last > 1e-14 * largest { (last / value).min(0.99) } else { 0.0 };
            let excess = match self {
                Self::Leading { tolerance, .. } => moved * ratio / tolerance,
                // The error that this vector leaves in the answer, against the threshold.
                Self::Above(threshold) => moved * ratio * (value - threshold) / (ROUGH * threshold),
            };
            if excess > 1.0 { (excess.ln() / (-2.0 * ratio.ln())).ceil() } else { 0.0 }
        };
        let kept = values[..count].iter().zip(moved).map(steps).fold(0.0, f64::max);
        // The first value left out is still rising while its vector moves.
        let may_rise = moved.get(count).is_some_and(|&moved| match self {
            Self::Leading { next, .. } => next && moved > 0.2 && last > 1e-14 * largest,
            Self::Above(threshold) => values[count] * (1.0 + moved * moved) > (1.0 + ROUGH) * threshold,
        });
        kept.max(f64::from(may_rise))
    }
}
