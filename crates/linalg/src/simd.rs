//! Run-time choice of vector instructions, and scalar steps written so that they vectorise.

/// Runs `work` compiled for the widest vector instructions of this processor.
///
/// Only inlined code gains, so mark the closure, and what it calls, `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// `x` limited to ±`bound`. NaN stays NaN.
#[inline(always)]
pub fn clip(x: f64, bound: f64) -> f64 {
    let below = if x > bound { bound } else { x };
    if below < -bound { -bound } else { below }
}

/// Soft thresholding: sign(x)·max(|x| − threshold, 0).
#[inline(always)]
pub fn soft(x: f64, threshold: f64) -> f64 {
    x - clip(x, threshold)
}

/// Hard thresholding: x if |x| > threshold, else 0.
#[inline(always)]
pub fn hard(x: f64, threshold: f64) -> f64 {
    if x.abs() > threshold { x } else { 0.0 }
}

/// Asks the processor to fetch the cache lines of 16 entries, and of the next. Any address is safe.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch(first: *const f64) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..3 {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(first.wrapping_add(8 * line).cast()) };
    }
}
