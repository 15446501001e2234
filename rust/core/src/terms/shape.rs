//! The functions of a count that degree and shared-partner terms sum.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Equal(usize),
    AtLeast(usize),
    /// The binomial coefficient, as in k-stars.
    Choose(usize),
    /// Geometric weights with a fixed decay.
    Geometric(f64),
    /// Geometric weights whose decay is a parameter, starting from this value.
    Curved(f64),
}

/// The weights `e^decay (1 - (1 - e^-decay)^k)` for k = 0, 1, ..., each with its derivative in the
/// decay. They are summed as a geometric series, which loses no precision at any decay.
/// A negative decay, which a block can draw from its Gaussian, acts as zero.
pub fn geometric(decay: f64) -> impl Iterator<Item = (f64, f64)> {
    let ratio = -(-decay.max(0.0)).exp_m1();
    let start = [0.0_f64, 0.0, 1.0, 0.0];
    std::iter::successors(Some(start), move |&[weight, slope, power, power_slope]| {
        // Powers too small to matter would soon be subnormal, and slow.
        let (power, power_slope) = if power.abs() + power_slope.abs() < 1e-100 {
            (0.0, 0.0)
        } else {
            (power, power_slope)
        };
        Some([
            weight + power,
            slope + power_slope,
            power * ratio,
            power_slope * ratio + power * (1.0 - ratio),
        ])
    })
    .map(|[weight, slope, ..]| (weight, slope))
}

impl Shape {
    /// The values at counts `0..length`.
    pub fn table(self, length: usize) -> Vec<f64> {
        let counts = 0..length;
        match self {
            Self::Equal(value) => counts.map(|count| f64::from(count == value)).collect(),
            Self::AtLeast(value) => counts.map(|count| f64::from(count >= value)).collect(),
            Self::Choose(value) => {
                let mut ways = 0.0_f64;
                let next = |count: usize| {
                    if count >= value {
                        let grown = ways * count as f64 / (count - value) as f64;
                        // The cap keeps products with a zero coefficient finite.
                        ways = if count == value { 1.0 } else { grown.round().min(1e200) };
                    }
                    ways
                };
                counts.map(next).collect()
            }
            Self::Geometric(decay) | Self::Curved(decay) => {
                geometric(decay).take(length).map(|(weight, _)| weight).collect()
            }
        }
    }
}
