//! The stopping rule of methods that only ever improve their objective.

/// The last value of an objective that is being minimised.
#[derive(Default)]
pub(crate) struct Objective(Option<f64>);

impl Objective {
    /// The share by which `value` is under the last; 1 the first time, and negative if it rose.
    pub(crate) fn gain(&mut self, value: f64) -> f64 {
        self.0.replace(value).map_or(1.0, |last| (last - value) / last.abs().max(f64::MIN_POSITIVE))
    }
}
