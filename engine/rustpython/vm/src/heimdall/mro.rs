//! The order in which a class searches its bases: the C3 linearisation.

use crate::AsObject;
use crate::builtins::{PyType, PyTypeRef};

/// Merges the orders of the direct bases, and the order in which those were named. Each order starts with its class.
pub(crate) fn linearise(orders: Vec<Vec<PyTypeRef>>) -> Result<Vec<PyTypeRef>, String> {
    let named: Vec<_> = orders.iter().filter_map(|order| order.first().cloned()).collect();
    let mut waiting: Vec<&[PyTypeRef]> = orders.iter().chain([&named]).map(Vec::as_slice).collect();
    let mut merged = Vec::new();
    loop {
        waiting.retain(|order| !order.is_empty());
        if waiting.is_empty() {
            return Ok(merged);
        }
        let mut heads = waiting.iter().map(|order| &order[0]);
        let must_wait = |class: &PyTypeRef| waiting.iter().any(|order| order[1..].iter().any(|it| it.is(class)));
        let Some(next) = heads.find(|head| !must_wait(head)) else { return Err(conflict(&waiting)) };
        for order in waiting.iter_mut().filter(|order| order[0].is(next)) {
            *order = &order[1..];
        }
        merged.push(next.clone());
    }
}

fn conflict(waiting: &[&[PyTypeRef]]) -> String {
    let is_first = |&(at, order): &(usize, &&[PyTypeRef])| !waiting[..at].iter().any(|other| other[0].is(&order[0]));
    let names: Vec<_> = waiting.iter().enumerate().filter(is_first).map(|(_, it)| it[0].name().to_string()).collect();
    format!("Cannot create a consistent method resolution order (MRO) for bases {}", names.join(", "))
}

/// Whether a metaclass's `mro` brought in a class that is no ancestor. Changes to that class are not announced to this
/// one, so what is looked up on this one may not be cached.
pub(crate) fn has_stranger(class: &PyType) -> bool {
    let (order, bases) = (class.mro.read(), class.bases.read());
    let is_ancestor = |other: &PyTypeRef| bases.as_slice().iter().any(|base| base.fast_issubclass(other));
    class.heaptype_ext.is_some() && !order.iter().skip(1).all(is_ancestor)
}
