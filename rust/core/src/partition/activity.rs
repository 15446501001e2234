//! How readily each node sends and receives ties, apart from its block.

use libm::lgamma;

use super::Data;

pub struct Activity {
    /// Per node, as a tail and as a head. Both average about one.
    pub ends: Vec<[f32; 2]>,
    /// The log-likelihood that is owed to having read these values from the ties themselves.
    pub overfit: f64,
}

impl Activity {
    pub fn even(data: &Data) -> Self {
        Self { ends: vec![[1.0; 2]; data.n_nodes], overfit: 0.0 }
    }

    /// In proportion to degree, among the pairs that were observed.
    pub fn from_degrees(data: &Data) -> Self {
        let mut activity = Self::even(data);
        for end in 0..2 {
            let (degrees, unseen) =
                (degrees(data, data.edges, end), degrees(data, data.missing, end));
            let mean = (degrees.iter().sum::<usize>() as f64 + 1.0) / data.n_nodes as f64;
            for (node, ends) in activity.ends.iter_mut().enumerate() {
                let seen = 1.0 - unseen[node] as f64 / (data.n_nodes - 1) as f64;
                ends[end] = ((degrees[node] as f64 + 0.5) / (seen * mean + 0.5)) as f32;
            }
            if data.directed || end == 0 {
                activity.overfit += overfit(&degrees);
            }
        }
        activity
    }
}

fn degrees(data: &Data, pairs: &[[u32; 2]], end: usize) -> Vec<usize> {
    let mut degrees = vec![0; data.n_nodes];
    for pair in pairs {
        let counted = if data.directed { &pair[end..=end] } else { pair };
        counted.iter().for_each(|&node| degrees[node as usize] += 1);
    }
    degrees
}

/// The fitted model gives each degree the probability of a Poisson count with that very mean. An
/// honest one draws it from the distribution of degrees.
fn overfit(degrees: &[usize]) -> f64 {
    let mut frequencies = vec![0.0; degrees.iter().max().map_or(0, |most| most + 1)];
    degrees.iter().for_each(|&degree| frequencies[degree] += 1.0);
    let by_degree = |(degree, &frequency): (usize, &f64)| {
        let degree = degree as f64;
        let fitted = degree * degree.max(1.0).ln() - degree - lgamma(degree + 1.0);
        frequency * (fitted - (frequency / degrees.len() as f64).ln()) + 1.0
    };
    frequencies.iter().enumerate().filter(|(_, frequency)| **frequency > 0.0).map(by_degree).sum()
}
