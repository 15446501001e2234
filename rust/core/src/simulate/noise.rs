//! Standard logistic variates, made in batches that vectorize.
//!
//! A tie with log odds `x` is present when `x` exceeds one of them, so a heat-bath update needs
//! no `exp`.

use rand::Rng as _;

use crate::random::Rng;

pub const BATCH: usize = 32;

/// The natural logarithm of a positive normal number, to about 1e-7.
#[inline(always)]
fn ln(x: f32) -> f32 {
    let shifted = x.to_bits() as i32 - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32;
    let exponent = shifted >> 23;
    let mantissa = f32::from_bits((x.to_bits() as i32 - (exponent << 23)) as u32);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let square = s * s;
    let series = 2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0)));
    exponent as f32 * std::f32::consts::LN_2 + s * series
}

#[inline(always)]
pub fn logistic_batch(rng: &mut Rng) -> [f32; BATCH] {
    let mut bits = [0_u32; BATCH];
    for pair in bits.chunks_exact_mut(2) {
        let word = rng.next_u64();
        (pair[0], pair[1]) = (word as u32, (word >> 32) as u32);
    }
    let mut noise = [0.0; BATCH];
    for (value, bits) in noise.iter_mut().zip(bits) {
        // One bit is the sign, so both tails have the full resolution of the other 31.
        let tail = ((bits & 0x7FFF_FFFF) as i32 as f32 + 0.5) / 4_294_967_296.0;
        *value = f32::from_bits(ln((1.0 - tail) / tail).to_bits() ^ (bits & 0x8000_0000));
    }
    noise
}

/// Hands out the variates one at a time.
pub struct Noise {
    batch: [f32; BATCH],
    left: usize,
}

impl Noise {
    pub fn new() -> Self {
        Self { batch: [0.0; BATCH], left: 0 }
    }

    #[inline(always)]
    pub fn next(&mut self, rng: &mut Rng) -> f64 {
        if self.left == 0 {
            (self.batch, self.left) = (logistic_batch(rng), BATCH);
        }
        self.left -= 1;
        f64::from(self.batch[self.left % BATCH])
    }
}
