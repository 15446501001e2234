//! Short vectors, and sums on the log scale.

/// Parameters or statistics. Most models have few, so these stay off the heap.
pub type Vector = smallvec::SmallVec<[f64; 6]>;

/// The inner product. The shorter vector counts as padded with zeros.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// Beyond this gap a term adds nothing to a sum of exponentials, and its `exp` is skipped.
const NEGLIGIBLE: f64 = 37.0;

#[inline]
pub fn log_sum_exp(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = largest(values.clone());
    let gaps = values.map(|value| value - top).filter(|&gap| gap > -NEGLIGIBLE);
    top + gaps.map(f64::exp).sum::<f64>().ln()
}

/// `ln(1 + exp(x))`.
#[inline]
pub fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

#[inline]
pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// Turns log weights into weights whose largest is one.
pub fn exponentiate(log_weights: &mut [f64]) {
    let top = largest(log_weights.iter().copied());
    for weight in log_weights {
        *weight = if *weight - top > -700.0 { (*weight - top).exp() } else { 0.0 };
    }
}

/// The log of a product of many moderate factors, at the cost of few logarithms.
pub struct LogProduct {
    log: f64,
    product: f64,
}

impl LogProduct {
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        Self { log: 0.0, product: 1.0 }
    }

    /// `factor` must lie between 1e-200 and 1e200.
    #[inline]
    pub fn multiply(&mut self, factor: f64) {
        self.product *= factor;
        if !(1e-100..1e100).contains(&self.product) {
            (self.log, self.product) = (self.ln(), 1.0);
        }
    }

    #[inline]
    pub fn ln(&self) -> f64 {
        if self.product == 1.0 { self.log } else { self.log + self.product.ln() }
    }
}
