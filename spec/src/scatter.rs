use crate::{Calculation, Dimension, Query};

/// A scatter plot draws at most this many points. Past that it draws an even sample, and says so.
pub const MAX_DRAWN_POINTS: u32 = 10_000;
/// The sample is taken from at most this many points.
pub const MAX_SAMPLED_POINTS: u32 = 100_000;

/// What a point of a scatter plot stands for. The shape of the query decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scatter {
    /// A source row. The dimensions are the plain columns x, y and perhaps a colour. The one measure is the count of
    /// rows, which only says how many rows share a point.
    Rows,
    /// A key of the first dimension. The measures are x, y and perhaps a size. A second dimension gives the colour.
    Groups,
    /// A key of the first dimension, which is x. The one measure is y. A second dimension gives the colour.
    Keys,
}

impl Scatter {
    pub fn of(query: &Query) -> Option<Self> {
        let are_plain = query.dimensions.iter().all(|by| matches!(by, Dimension::Column { .. }));
        match (query.dimensions.len(), query.measures.as_slice()) {
            (2 | 3, [only]) if are_plain && only.calculation == Calculation::rows() && only.transform.is_none() => {
                Some(Self::Rows)
            }
            (1 | 2, [_]) => Some(Self::Keys),
            (1 | 2, [_, _] | [_, _, _]) => Some(Self::Groups),
            _ => None,
        }
    }

    /// The places of x and y in a row of the result.
    pub fn axes(self, query: &Query) -> [usize; 2] {
        let keys = query.dimensions.len();
        match self {
            Self::Rows => [0, 1],
            Self::Groups => [keys, keys + 1],
            Self::Keys => [0, keys],
        }
    }

    /// The place among the dimensions of the one that gives the colours, if the query has it.
    pub fn colour(self, query: &Query) -> Option<usize> {
        let place = match self {
            Self::Rows => 2,
            Self::Groups | Self::Keys => 1,
        };
        (place < query.dimensions.len()).then_some(place)
    }

    /// "Weight against Height, by Team".
    pub(crate) fn describe(self, query: &Query) -> String {
        let (dimensions, measures) = (query.dimensions.iter(), query.measures.iter());
        let names: Vec<String> =
            dimensions.map(Dimension::describe).chain(measures.map(|one| one.describe_in(&query.dimensions))).collect();
        let [x, y] = self.axes(query);
        let mut text = format!("{} against {}", names[y], names[x]);
        if self == Self::Groups {
            text.extend(names.get(y + 1).map(|size| format!(", sized by {size}")));
            text += &format!(", for each {}", names[0]);
        }
        text.extend(self.colour(query).map(|place| format!(", by {}", names[place])));
        text + &query.describe_scope()
    }
}
