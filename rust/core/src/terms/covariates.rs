//! Terms in which a tie adds a value that depends only on who its two ends are.

use crate::numeric::largest;

/// The ends of a tie that count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ends {
    Both,
    Tail,
    Head,
}

impl Ends {
    #[inline(always)]
    pub fn includes_tail(self) -> bool {
        self != Self::Head
    }

    #[inline(always)]
    pub fn includes_head(self) -> bool {
        self != Self::Tail
    }
}

/// A negative code or column means none.
#[derive(Debug, Clone)]
pub enum Covariate {
    /// A tie within level `l` adds one to `columns[l]`.
    Match {
        codes: Vec<i32>,
        columns: Vec<i32>,
        width: usize,
    },
    /// A tie from level `l` to level `m` adds one to `columns[l * levels + m]`.
    Mix {
        codes: Vec<i32>,
        columns: Vec<i32>,
        levels: usize,
        width: usize,
    },
    /// Each end adds one to the column that is its code.
    Factor {
        codes: Vec<i32>,
        ends: Ends,
        width: usize,
    },
    /// The same, but only for a tie between nodes that have the same of `levels`.
    MatchedFactor {
        codes: Vec<i32>,
        levels: Vec<i32>,
        width: usize,
    },
    Numeric {
        values: Vec<f64>,
        ends: Ends,
    },
    /// A tie adds `|x_i - x_j|^power - shift`.
    Difference {
        values: Vec<f64>,
        power: f64,
        shift: f64,
    },
    /// A row-major matrix over all `size` nodes.
    Matrix {
        values: Vec<f64>,
        size: usize,
    },
}

fn coefficient(coefficients: &[f64], column: i32) -> f64 {
    usize::try_from(column).map_or(0.0, |column| coefficients[column])
}

impl Covariate {
    pub fn width(&self) -> usize {
        match self {
            Self::Match { width, .. }
            | Self::Mix { width, .. }
            | Self::Factor { width, .. }
            | Self::MatchedFactor { width, .. } => *width,
            _ => 1,
        }
    }

    /// Whether every index that the term holds is in range for `n` nodes.
    pub fn fits(&self, n: usize) -> bool {
        let below =
            |codes: &[i32], bound: usize| codes.iter().all(|&code| (code as i64) < bound as i64);
        match self {
            Self::Match { codes, columns, width } => {
                codes.len() == n && below(codes, columns.len()) && below(columns, *width)
            }
            Self::Mix { codes, columns, levels, width } => {
                let square = columns.len() == levels * levels;
                codes.len() == n && square && below(codes, *levels) && below(columns, *width)
            }
            Self::Factor { codes, width, .. } => codes.len() == n && below(codes, *width),
            Self::MatchedFactor { codes, levels, width } => {
                codes.len() == n && levels.len() == n && below(codes, *width)
            }
            Self::Numeric { values, .. } | Self::Difference { values, .. } => values.len() == n,
            Self::Matrix { values, size } => *size == n && values.len() == n * n,
        }
    }

    /// Calls `add(column, value)` with what the tie from `tail` to `head` adds.
    #[inline(always)]
    pub fn for_each_value(&self, tail: usize, head: usize, mut add: impl FnMut(usize, f64)) {
        let mut count = |column: i32| {
            if column >= 0 {
                add(column as usize, 1.0);
            }
        };
        match self {
            Self::Match { codes, columns, .. } => {
                if codes[tail] == codes[head] && codes[tail] >= 0 {
                    count(columns[codes[tail] as usize]);
                }
            }
            Self::Mix { codes, columns, levels, .. } => {
                if codes[tail] >= 0 && codes[head] >= 0 {
                    count(columns[codes[tail] as usize * levels + codes[head] as usize]);
                }
            }
            Self::Factor { codes, ends, .. } => {
                count(if ends.includes_tail() { codes[tail] } else { -1 });
                count(if ends.includes_head() { codes[head] } else { -1 });
            }
            Self::MatchedFactor { codes, levels, .. } => {
                if levels[tail] == levels[head] && levels[tail] >= 0 {
                    count(codes[tail]);
                    count(codes[head]);
                }
            }
            Self::Numeric { values, ends } => {
                let from_tail = if ends.includes_tail() { values[tail] } else { 0.0 };
                add(0, from_tail + if ends.includes_head() { values[head] } else { 0.0 });
            }
            Self::Difference { values, power, shift } => {
                let gap = (values[tail] - values[head]).abs();
                add(0, if *power == 1.0 { gap } else { gap.powf(*power) } - shift);
            }
            Self::Matrix { values, size } => add(0, values[tail * size + head]),
        }
    }

    /// Nodes with equal keys are alike to this term.
    pub fn key(&self, node: usize) -> u64 {
        match self {
            Self::Match { codes, .. } | Self::Mix { codes, .. } | Self::Factor { codes, .. } => {
                codes[node] as u64
            }
            Self::Numeric { values, .. } | Self::Difference { values, .. } => {
                values[node].to_bits()
            }
            Self::MatchedFactor { codes, levels, .. } => {
                u64::from(codes[node] as u32) << 32 | u64::from(levels[node] as u32)
            }
            Self::Matrix { .. } => node as u64,
        }
    }

    /// For a term that is a sum over the ends of a tie, what `node` adds to the log odds as the
    /// tail and as the head.
    pub fn node_effects(&self, coefficients: &[f64], node: usize) -> Option<[f64; 2]> {
        let (effect, ends) = match self {
            Self::Factor { codes, ends, .. } => (coefficient(coefficients, codes[node]), ends),
            Self::Numeric { values, ends } => (coefficients[0] * values[node], ends),
            _ => return None,
        };
        Some(
            [ends.includes_tail(), ends.includes_head()]
                .map(|counts| if counts { effect } else { 0.0 }),
        )
    }

    /// Adds to `bounds[i]` the most that this term adds to the log odds of a tie from `nodes[i]`
    /// to another of `nodes`.
    pub fn add_row_bounds(&self, coefficients: &[f64], nodes: &[u32], bounds: &mut [f64]) {
        let all = || nodes.iter().map(|&node| node as usize);
        let mut add = |bound: &dyn Fn(usize) -> f64| {
            bounds.iter_mut().zip(all()).for_each(|(total, node)| *total += bound(node));
        };
        match self {
            Self::Match { codes, columns, .. } => add(&|node| {
                let column = usize::try_from(codes[node]).map_or(-1, |level| columns[level]);
                coefficient(coefficients, column).max(0.0)
            }),
            Self::Mix { .. } => {
                let top = largest(coefficients.iter().copied()).max(0.0);
                add(&|_| top);
            }
            Self::MatchedFactor { codes, .. } => {
                let effect = |node: usize| coefficient(coefficients, codes[node]);
                let top_head = largest(all().map(effect));
                add(&|node| (effect(node) + top_head).max(0.0));
            }
            Self::Factor { .. } | Self::Numeric { .. } => {
                let effects = |node| self.node_effects(coefficients, node).unwrap_or_default();
                let top_head = largest(all().map(|node| effects(node)[1]));
                add(&|node| effects(node)[0] + top_head);
            }
            Self::Difference { values, power, shift } => {
                let range = largest(all().map(|node| values[node]))
                    + largest(all().map(|node| -values[node]));
                let extremes =
                    [0.0, range].map(|gap: f64| coefficients[0] * (gap.powf(*power) - shift));
                add(&|_| largest(extremes));
            }
            Self::Matrix { values, size } => {
                add(&|tail| {
                    largest(all().map(|head| coefficients[0] * values[tail * size + head]))
                });
            }
        }
    }
}
