//! Finding the next sorted run, with the comparisons that CPython makes.
//!
//! With a consistent order any method gives the same list. With NaN among the keys, or sets, only the same one does.

/// The length of the run that `values` starts with. A falling run is turned round, and its equal values keep their order.
pub(crate) fn ascending_run<T, E>(
    values: &mut [T],
    is_less: &mut impl FnMut(&T, &T) -> Result<bool, E>,
) -> Result<usize, E> {
    let mut end = rise(values, 1, is_less)?;
    if end == values.len() || (end > 1 && is_less(&values[0], &values[end - 1])?) {
        return Ok(end);
    }
    // All so far are equal, and the next is smaller. Each stretch of equals is turned twice.
    values[..end].reverse();
    let mut equals_from = end;
    end += 1;
    while end < values.len() {
        if is_less(&values[end], &values[end - 1])? {
            values[equals_from..end].reverse();
            equals_from = end;
        } else if is_less(&values[end - 1], &values[end])? {
            break;
        }
        end += 1;
    }
    values[equals_from..end].reverse();
    values[..end].reverse();
    rise(values, end, is_less)
}

/// The first position from `end` on whose value is less than the one before.
fn rise<T, E>(values: &[T], mut end: usize, is_less: &mut impl FnMut(&T, &T) -> Result<bool, E>) -> Result<usize, E> {
    while end < values.len() && !is_less(&values[end], &values[end - 1])? {
        end += 1;
    }
    Ok(end)
}
