//! The model of the residual M − P: one mixture, and a variance for each row and each column.

use crate::Auto;
use crate::growth::Growth;
use crate::messages::Messages;
use crate::repair::most_refitted;
use crate::sample::Sample;
use crate::schedule::Pace;
use rpca_linalg::robust::{Influence, LineSums, Mixture, Outer, Side, Squares, line_sizes, line_sums};
use rpca_linalg::{Matrix, statistics, vector};

/// The line variances are estimated again, up to this many times, until they have settled.
const MOST_PASSES: usize = 6;
/// A variance that changes by less than this factor has settled: in the first fit, and after.
const SETTLED: (f64, f64) = (2.0, 4.0);
/// Limits of a line's variance, as a multiple of the median line's.
const SPREADS: (f64, f64) = (0.01, 1e30);
/// A line whose first variance is beyond this multiple has large entries, not a large error.
const LOUD: f64 = 4.0;
/// The pull of a line's variance towards the usual one, counted in entries: at first, and then a fixed
/// part and a multiple of the odds. The more the outliers overlap the rest, the more a line that has
/// many of them looks like a noisy one.
const FIRST_PULL: f64 = 6.0;
const PULL: (f64, f64) = (10.0, 2000.0);
const WORST: f64 = 4.0;
/// The most that a line's step exceeds the mean step by.
const LONGEST_STEP: f64 = 2.0;
/// Outliers within this many deviations overlap the clean residuals, so the shape of the weights matters.
const NEAR: f64 = 15.0;
/// Outliers beyond this many deviations leave room to widen the weights, by up to `MOST_SLACK` in variance.
const FAR: f64 = 1000.0;
const MOST_SLACK: f64 = 30.0;

pub struct Residuals {
    pub mixture: Mixture,
    /// Variances, as multiples of the mixture's. The median row and the median column have 1.
    pub spread: Outer,
    /// Undoes the shortening of a step by outliers and missing entries.
    pub step: Outer,
    pub influence: Influence,
    slack: f64,
    observed: Outer,
    /// The spread that each line is pulled towards: 1, unless its entries are unusually small or large.
    usual: Outer,
    /// A variance under this is rounding error.
    least_variance: f64,
    sample: Sample,
    /// The last fit took several passes, so the next is likely to.
    restless: bool,
    /// Each line's variance after the first fit, times `WORST`. A line that does worse is running away,
    /// and stops when its entries no longer count as clean.
    ceiling: Option<Outer>,
}

impl Residuals {
    /// The model of the first residual.
    pub fn new(data: &Matrix, messages: &mut Messages, sample: Sample, parts: &Auto) -> Self {
        let magnitude = sample.magnitude;
        let [observed, sizes] = line_sizes(data, magnitude);
        let mut usual = sizes.zip(&observed, |size, count| size / count.max(1.0));
        for sizes in [&mut usual.rows, &mut usual.cols] {
            let large = vector::max_abs(sizes) / 2.0;
            sizes.iter_mut().for_each(|size| *size = (*size / large).powi(2).clamp(1e-8, 1.0));
        }
        let mut residuals = Self {
            mixture: Mixture { variance: 1.0, outlier_share: 0.3, odds: 1.0 },
            spread: usual.clone(),
            step: Outer::ones(data.shape()),
            influence: Influence::plain(&[], 1.0),
            slack: 1.0,
            observed,
            usual,
            least_variance: (1e-28 * magnitude * magnitude).max(1e-150),
            sample,
            restless: false,
            ceiling: None,
        };
        residuals.fit(data, messages, Pace::FIRST, parts);
        residuals.usual = residuals
            .usual
            .zip(&residuals.spread, |usual, spread| if spread > LOUD { spread / LOUD } else { usual });
        let ceiling = residuals.spread.map(|spread| WORST * spread * residuals.mixture.variance);
        Self { ceiling: Some(ceiling), ..residuals }
    }

    /// One over each entry's variance, as [`Self::influence`] takes it.
    pub fn precision(&self) -> Outer {
        self.spread.map(f64::recip).scaled(1.0 / (self.mixture.variance * self.slack))
    }

    /// Factors that even out the noise of Z. Quiet lines gain little, or one of them could rule the fit.
    pub fn whitening(&self) -> Outer {
        let usual_step = self.step.cols.iter().sum::<f64>() / self.step.cols.len() as f64;
        let spread = self.spread.clone().zip(&self.usual, |spread, usual| spread.max(0.5 * usual));
        spread.zip(&self.step, |spread, step| 1.0 / (spread * step).sqrt()).scaled(usual_step.sqrt())
    }

    /// The variance of an entry, averaged geometrically and arithmetically: the second sees slow lines.
    pub fn levels(&self) -> [f64; 2] {
        let (rows, cols) = (trimmed_means(&self.spread.rows), trimmed_means(&self.spread.cols));
        [0, 1].map(|k| rows[k] * cols[k] * self.mixture.variance)
    }

    pub fn fit(&mut self, data: &Matrix, messages: &mut Messages, pace: Pace, parts: &Auto) {
        let (guess, spare) = (&messages.matrix, &mut messages.spare);
        let mut squares = self.sample.squares(data, guess, &self.spread.map(f64::recip), false);
        self.mixture = Mixture::fit(&mut squares, self.mixture.outlier_share, self.least_variance);
        let outlier = statistics::quantile(&mut squares, 1.0 - self.mixture.outlier_share / 2.0);
        let distance = (outlier / self.mixture.variance).sqrt();

        // Slack here would feed itself: a line that let an outlier in would widen, and let in more.
        self.slack = 1.0;
        let stored = self.restless.then(|| Squares::new(data, guess, self.precision(), spare));
        for pass in 0..MOST_PASSES {
            let (precision, odds) = (self.precision(), self.mixture.odds);
            let sums = match &stored {
                Some(squares) => squares.line_sums(&precision, odds),
                None => line_sums(data, guess, &precision, odds),
            };
            self.restless = pass > 0;
            self.set_step(&sums.clean, parts.line_steps);
            if !parts.line_variances || self.respread(sums) {
                break;
            }
        }
        if parts.slack && pace.lenient {
            self.slack = (distance / FAR).sqrt().clamp(1.0, MOST_SLACK);
        }

        let learn = parts.learned_weights && pace.slow && pace.steady && pace.white && distance < NEAR;
        let (squares, odds) = (self.sample.squares(data, guess, &self.precision(), learn), self.mixture.odds);
        let learned = if learn { Influence::learned(&squares, odds) } else { None };
        self.influence = learned.unwrap_or_else(|| Influence::plain(&squares, odds));
    }

    fn set_step(&mut self, clean: &Outer, by_line: bool) {
        let (total, (rows, cols)) =
            (vector::norm_l1(&clean.rows).max(1.0), (clean.rows.len(), clean.cols.len()));
        let mean = Outer { rows: vec![total / rows as f64; rows], cols: vec![total / cols as f64; cols] };
        let steps =
            mean.zip(clean, |mean, clean| if by_line { (mean / clean).min(LONGEST_STEP) } else { 1.0 });
        self.step = steps.scaled((rows * cols) as f64 / total);
    }

    /// Estimates every line's variance again. Returns whether they have all settled.
    fn respread(&mut self, sums: LineSums) -> bool {
        let (pull, settled) = match self.ceiling {
            None => (FIRST_PULL, SETTLED.0),
            Some(_) => (PULL.0 + PULL.1 * self.mixture.odds, SETTLED.1),
        };
        let Growth { common, mut lines } =
            Growth::new(sums, [&self.observed, &self.spread, &self.usual], pull);
        let mut variance = self.mixture.variance * common;
        let mut all_settled = settled * variance.max(self.least_variance) > self.mixture.variance;
        for side in Side::BOTH {
            let (spread, growth) = (&mut self.spread[side], &mut lines[side]);
            if let Some(ceiling) = &self.ceiling {
                for ((growth, spread), ceiling) in growth.iter_mut().zip(&*spread).zip(&ceiling[side]) {
                    *growth = growth.min(ceiling / (variance * spread));
                }
            }
            all_settled &= vector::max_abs(growth) < settled;
            spread.iter_mut().zip(&*growth).for_each(|(spread, growth)| *spread *= growth);
            variance *= divide_by_median(spread, &self.usual[side]);
        }
        self.mixture.variance = variance.max(self.least_variance);
        all_settled
    }
}

/// Gives the median line of usual size a spread of 1, and returns what it had.
fn divide_by_median(spread: &mut [f64], usual: &[f64]) -> f64 {
    let (mut of_usual_size, mut sizes) = (spread.to_vec(), usual.iter());
    of_usual_size.retain(|_| sizes.next().is_some_and(|&size| size >= 1.0));
    let median = statistics::median(&mut of_usual_size);
    for (spread, usual) in spread.iter_mut().zip(usual) {
        *spread = (*spread / median).max(SPREADS.0 * usual).min(SPREADS.1);
    }
    median
}

/// The geometric and the arithmetic mean, without the few lines that can be repaired at the end.
fn trimmed_means(spread: &[f64]) -> [f64; 2] {
    // A product of this many spreads cannot overflow, and saves as many logarithms.
    const FACTORS: usize = 8;
    let (mut spread, kept) = (spread.to_vec(), spread.len() - most_refitted(spread.len()));
    // Positive numbers are ordered as their bits are.
    spread.select_nth_unstable_by_key(kept - 1, |x| x.to_bits());
    let logarithms = spread[..kept].chunks(FACTORS).map(|chunk| chunk.iter().product::<f64>().ln());
    [(logarithms.sum::<f64>() / kept as f64).exp(), vector::norm_l1(&spread[..kept]) / kept as f64]
}
