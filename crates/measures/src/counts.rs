//! Hits and misses, of outlier entries or of foreground pixels.

use crate::ratio;
use rpca_linalg::vectorized;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub true_positives: u64,
    pub false_positives: u64,
    pub false_negatives: u64,
    pub true_negatives: u64,
}

impl Counts {
    /// Adds (found, true) pairs.
    #[inline(always)]
    pub fn add(&mut self, pairs: impl Iterator<Item = (bool, bool)>) {
        let (mut both, mut found, mut real, mut all) = (0, 0, 0, 0);
        for (is_found, is_real) in pairs {
            both += u64::from(is_found & is_real);
            found += u64::from(is_found);
            real += u64::from(is_real);
            all += 1;
        }
        self.true_positives += both;
        self.false_positives += found - both;
        self.false_negatives += real - both;
        self.true_negatives += all + both - found - real;
    }

    /// Adds the entries of an estimate of S, where those above `threshold` count as found.
    pub fn add_support(&mut self, estimate: &[f64], truth: &[f64], threshold: f64) {
        let pairs = estimate.iter().zip(truth);
        vectorized(
            #[inline(always)]
            || self.add(pairs.map(|(estimate, &truth)| (estimate.abs() > threshold, truth != 0.0))),
        );
    }

    /// TP, FP, FN and TN.
    fn floats(&self) -> [f64; 4] {
        [self.true_positives, self.false_positives, self.false_negatives, self.true_negatives]
            .map(|n| n as f64)
    }

    pub fn precision(&self) -> Option<f64> {
        let [tp, fp, ..] = self.floats();
        ratio(tp, tp + fp)
    }

    pub fn recall(&self) -> Option<f64> {
        let [tp, _, fn_, _] = self.floats();
        ratio(tp, tp + fn_)
    }

    pub fn f1(&self) -> Option<f64> {
        let [tp, fp, fn_, _] = self.floats();
        ratio(2.0 * tp, 2.0 * tp + fp + fn_)
    }

    /// |T̂ △ T| / |T|.
    pub fn support_error(&self) -> Option<f64> {
        let [tp, fp, fn_, _] = self.floats();
        ratio(fp + fn_, tp + fn_)
    }

    /// The seven measures of CDnet, by their column names.
    pub fn cdnet_measures(&self) -> [(&'static str, Option<f64>); 7] {
        let [tp, fp, fn_, tn] = self.floats();
        [
            ("recall", self.recall()),
            ("specificity", ratio(tn, tn + fp)),
            ("fpr", ratio(fp, fp + tn)),
            ("fnr", ratio(fn_, tp + fn_)),
            ("pwc", ratio(100.0 * (fn_ + fp), tp + fp + fn_ + tn)),
            ("precision", self.precision()),
            ("f1", self.f1()),
        ]
    }
}
