//! Exponential variates and flip thresholds, made in batches that vectorize, so that the update of
//! a tie needs no `exp`.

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

/// `transform` of 32 random bits each. Iterator adaptors here would keep it from vectorizing.
#[inline(always)]
fn batch(rng: &mut Rng, transform: impl Fn(u32) -> f32) -> [f32; BATCH] {
    let mut words = [0_u64; BATCH / 2];
    for word in &mut words {
        *word = rng.next_u64();
    }
    let mut noise = [0.0; BATCH];
    for index in 0..BATCH / 2 {
        noise[index] = transform(words[index] as u32);
        noise[BATCH / 2 + index] = transform((words[index] >> 32) as u32);
    }
    noise
}

/// A uniform variate in (0, 1/2], from the low 31 bits.
#[inline(always)]
fn half_uniform(bits: u32) -> f32 {
    ((bits & 0x7FFF_FFFF) as i32 as f32 + 0.5) / 4_294_967_296.0
}

/// The dent of `log_flip_probability` where even odds are common. A tie at even odds then has a
/// lag-one autocorrelation of -0.27.
const DENT: f32 = 0.45;

/// The log of the chance of a flip that multiplies the density by `exp(gain)`. It is Metropolis's
/// rule but for a dent at even odds, where a certain flip would make the chain periodic.
#[inline(always)]
pub fn log_flip_probability(gain: f64, dent: f64) -> f64 {
    let dented = 0.5 * gain - dent;
    if gain < dented { gain } else { dented }
}

/// How many thresholds are made at once, at most.
pub const CHUNK: usize = 128;

/// The same rule turned round: a flip happens if its gain exceeds one of these `count` values.
#[inline(always)]
pub fn flip_thresholds<'a>(room: &'a mut [f32; CHUNK], count: usize, rng: &mut Rng) -> &'a [f32] {
    let padded = &mut room[..count.next_multiple_of(8)];
    for pair in padded.chunks_exact_mut(2) {
        let word = rng.next_u64();
        (pair[0], pair[1]) = (f32::from_bits(word as u32), f32::from_bits((word >> 32) as u32));
    }
    for value in padded {
        let level = ln(2.0 * half_uniform(value.to_bits()));
        let dented = 2.0 * (level + DENT);
        *value = if level > dented { level } else { dented };
    }
    &room[..count]
}

#[inline(always)]
fn exponential_batch(rng: &mut Rng) -> [f32; BATCH] {
    batch(
        rng,
        #[inline(always)]
        |bits| {
            // Small variates decide rare hits, so they too get the full resolution.
            let (tail, small) = (half_uniform(bits), bits >> 31 == 0);
            let variate = -ln(if small { 1.0 - tail } else { tail });
            if small & (tail < 1e-3) { tail + 0.5 * tail * tail } else { variate }
        },
    )
}

/// Hands out variates one at a time.
pub struct Exponentials {
    batch: [f32; BATCH],
    left: usize,
}

impl Exponentials {
    pub fn new() -> Self {
        Self { batch: [0.0; BATCH], left: 0 }
    }

    #[inline(always)]
    pub fn next(&mut self, rng: &mut Rng) -> f64 {
        if self.left == 0 {
            (self.batch, self.left) = (exponential_batch(rng), BATCH);
        }
        self.left -= 1;
        f64::from(self.batch[self.left % BATCH])
    }
}
