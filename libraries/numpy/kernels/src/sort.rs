//! Sorting and searching. Every value becomes an integer key of the same order, so one sort serves all types.

use crate::guard::{self, Pace};
use crate::{Array, DType, Error, Kind, Result};

const SIGN: u64 = 1 << 63;
/// A longer lane is split first, so that a cancellation need not wait for all of it.
const LONGEST_SORT: usize = 1 << 21;

/// NaN goes last.
fn float_key(value: f64) -> u64 {
    let bits = if value.is_nan() { f64::NAN } else { value }.to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

fn float_of(key: u64) -> f64 {
    f64::from_bits(if key & SIGN == 0 { !key } else { key ^ SIGN })
}

fn sort_lane<T: Ord>(lane: &mut [T], pace: &mut Pace) -> Result<()> {
    pace.step(lane.len())?;
    if lane.len() <= LONGEST_SORT {
        lane.sort_unstable();
        return Ok(());
    }
    let (low, _, high) = lane.select_nth_unstable(lane.len() / 2);
    sort_lane(low, pace).and_then(|()| sort_lane(high, pace))
}

/// The place of each value among the distinct ones.
fn ranks<T: Ord>(values: impl ExactSizeIterator<Item = T>) -> Result<Vec<u64>> {
    let mut sorted = guard::collect(values.enumerate().map(|(place, value)| (value, place)))?;
    sort_lane(&mut sorted, &mut Pace::default())?;
    let mut ranks = guard::filled(0, sorted.len())?;
    for (rank, equals) in (0..).zip(sorted.chunk_by(|a, b| a.0 == b.0)) {
        equals.iter().for_each(|&(_, place)| ranks[place] = rank);
    }
    Ok(ranks)
}

impl Array {
    /// Keys that are equal where the values are. Those of text and complex numbers compare only with each other.
    fn keys(&self) -> Result<Vec<u64>> {
        let size = self.dtype.size();
        match self.dtype.kind() {
            Kind::Unsigned => guard::collect(self.dense::<u64>()?.read().iter().copied()),
            Kind::Bool | Kind::Signed => {
                guard::collect(self.dense::<i64>()?.read().iter().map(|value| value.cast_unsigned() ^ SIGN))
            }
            // Adding zero makes the two zeros one.
            Kind::Float => guard::collect(self.dense::<f64>()?.read().iter().map(|value| float_key(value + 0.0))),
            // "Not a time" wraps round to the end.
            Kind::DateTime | Kind::TimeDelta => {
                guard::collect(self.packed::<u64>()?.read().iter().map(|value| (value ^ SIGN).wrapping_sub(1)))
            }
            Kind::Complex => {
                let parts = self.cast(&DType::C128)?.packed::<f64>()?;
                let keys = guard::collect(parts.read().iter().map(|part| float_key(part + 0.0)))?;
                ranks(keys.chunks_exact(2))
            }
            Kind::Str | Kind::Bytes if size == 0 => guard::filled(0, self.size()),
            Kind::Str => ranks(self.packed::<u32>()?.read().chunks_exact(size / 4)),
            Kind::Bytes => ranks(self.packed::<u8>()?.read().chunks_exact(size)),
            _ => Err(Error::Unsupported),
        }
    }

    fn lane_length(&self) -> usize {
        self.shape.last().map_or(1, |&length| length.max(1))
    }

    /// Real numbers, sorted along the last axis. With `only`, just those positions are sure to be right.
    pub fn sorted(&self, only: Option<&[usize]>) -> Result<Self> {
        let mut keys = match self.dtype.kind() {
            Kind::Float => guard::collect(self.dense::<f64>()?.read().iter().map(|&value| float_key(value)))?,
            Kind::Bool | Kind::Signed | Kind::Unsigned => self.keys()?,
            _ => return Err(Error::Unsupported),
        };
        let mut pace = Pace::default();
        for lane in keys.chunks_exact_mut(self.lane_length()) {
            let Some(places) = only else {
                sort_lane(lane, &mut pace)?;
                continue;
            };
            let mut done = 0;
            for &place in places {
                if (done..lane.len()).contains(&place) {
                    lane[done..].select_nth_unstable(place - done);
                    done = place + 1;
                }
                pace.step(lane.len())?;
            }
        }
        let sorted = match self.dtype.kind() {
            Kind::Float => Self::from_vec(keys.into_iter().map(float_of).collect(), &self.shape),
            Kind::Unsigned => Self::from_vec(keys, &self.shape),
            _ => Self::from_vec(keys.into_iter().map(|key| (key ^ SIGN).cast_signed()).collect(), &self.shape),
        };
        sorted.cast(&self.dtype)
    }

    /// The positions that would sort the last axis. Equal values keep their order.
    pub fn argsort(&self) -> Result<Self> {
        let (mut order, mut pace) = (guard::reserve(self.size())?, Pace::default());
        for lane in self.keys()?.chunks_exact(self.lane_length()) {
            let mut pairs =
                guard::collect(lane.iter().enumerate().map(|(place, &key)| u128::from(key) << 64 | place as u128))?;
            sort_lane(&mut pairs, &mut pace)?;
            order.extend(pairs.iter().map(|&pair| pair as i64));
        }
        Ok(Self::from_vec(order, &self.shape))
    }

    /// Where each of `values`, which have our type, would go in this sorted vector.
    pub fn search_sorted(&self, values: &Self, after_equals: bool) -> Result<Self> {
        let (mut places, mut pace) = (guard::reserve(values.size())?, Pace::default());
        if self.dtype.rank().is_some_and(|rank| rank < 3) && values.size() < self.size() / 64 {
            // Few values do not pay for a key for every element.
            let key = |place: usize| Ok(self.view_at(self.locate(&[place as i64])?).keys()?[0]);
            for wanted in values.keys()? {
                let (mut low, mut high) = (0, self.size());
                while low < high {
                    let middle = low.midpoint(high);
                    let found: Result<u64> = key(middle);
                    (low, high) =
                        if precedes(found?, wanted, after_equals) { (middle + 1, high) } else { (low, middle) };
                }
                places.push(low as i64);
                pace.step(1024)?;
            }
            return Ok(Self::from_vec(places, &values.shape));
        }
        let keys = self.followed_by(values)?.keys()?;
        let (sorted, wanted) = keys.split_at(self.size());
        for &wanted in wanted {
            places.push(sorted.partition_point(|&key| precedes(key, wanted, after_equals)) as i64);
            pace.step(16)?;
        }
        Ok(Self::from_vec(places, &values.shape))
    }

    fn followed_by(&self, other: &Self) -> Result<Self> {
        let both = Self::zeros(self.dtype.clone(), &[self.size() + other.size()])?;
        let middle = Some(self.size() as i64);
        for (start, stop, part) in [(None, middle, self), (middle, None, other)] {
            both.set(&[crate::Index::Slice { start, stop, step: 1 }], &part.reshape(&[part.size()])?)?;
        }
        Ok(both)
    }
}

fn precedes(key: u64, wanted: u64, after_equals: bool) -> bool {
    key < wanted || after_equals && key == wanted
}

#[cfg(test)]
mod tests {
    use crate::testing::{floats, integers, values};

    #[test]
    fn nan_sorts_last() {
        let sorted = values::<f64>(floats(&[f64::NAN, 2.0, f64::NEG_INFINITY]).sorted(None));
        assert!(sorted[..2] == [f64::NEG_INFINITY, 2.0] && sorted[2].is_nan());
    }

    #[test]
    fn ties_keep_their_order() {
        assert_eq!(values::<i64>(integers(&[2, -1, 2, -1]).argsort()), [1, 3, 0, 2]);
    }

    #[test]
    fn a_search_lands_on_either_side_of_equals() {
        let (sorted, wanted) = (integers(&[1, 2, 2, 3]), integers(&[2]));
        assert_eq!(values::<i64>(sorted.search_sorted(&wanted, false)), [1]);
        assert_eq!(values::<i64>(sorted.search_sorted(&wanted, true)), [3]);
    }
}
