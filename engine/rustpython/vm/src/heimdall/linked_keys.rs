//! Keys in an order that is cheap to change, for `OrderedDict` and `lru_cache`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::common::hash::PyHash;
use crate::common::lock::PyMutex;
use crate::object::{Traverse, TraverseFn};
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

const NONE: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Front,
    Back,
}

impl End {
    pub fn back_if(is_back: bool) -> Self {
        if is_back { Self::Back } else { Self::Front }
    }

    pub fn other(self) -> Self {
        Self::back_if(self == Self::Front)
    }
}

#[derive(Debug)]
pub(crate) struct Node {
    pub key: PyObjectRef,
    /// An `OrderedDict` has its values in the dict that it is.
    pub value: Option<PyObjectRef>,
    hash: PyHash,
    /// The place of the next node towards each end.
    neighbours: [usize; 2],
    same_hash: usize,
}

/// A node keeps its place until it is removed. What a method gives back must be dropped after the lock is released.
#[derive(Debug)]
pub(crate) struct LinkedKeys {
    nodes: Vec<Option<Node>>,
    free: Vec<usize>,
    by_hash: HashMap<PyHash, usize, rapidhash::fast::RandomState>,
    ends: [usize; 2],
    /// It changes with the keys and with their order.
    pub state: usize,
}

impl Default for LinkedKeys {
    fn default() -> Self {
        Self { nodes: Vec::new(), free: Vec::new(), by_hash: HashMap::default(), ends: [NONE; 2], state: 0 }
    }
}

impl LinkedKeys {
    /// The place after the last node.
    pub const NOWHERE: usize = NONE;

    pub fn len(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    pub fn size_in_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.by_hash.capacity() * size_of::<(PyHash, usize)>()
    }

    #[inline]
    pub fn get(&self, place: usize) -> Option<&Node> {
        self.nodes.get(place)?.as_ref()
    }

    #[inline]
    fn get_mut(&mut self, place: usize) -> Option<&mut Node> {
        self.nodes.get_mut(place)?.as_mut()
    }

    /// The place of the node at an end. If there are no nodes, none is at that place.
    #[inline]
    pub fn end(&self, end: End) -> usize {
        self.ends[end as usize]
    }

    /// The key at a place, which moves on towards an end.
    #[inline]
    pub fn step(&self, place: &mut usize, towards: End) -> Option<PyObjectRef> {
        let node = self.get(*place)?;
        *place = node.neighbours[towards as usize];
        Some(node.key.clone())
    }

    /// Comparing keys may run code that changes them, so the lock is not held meanwhile.
    #[inline]
    pub fn find(this: &PyMutex<Self>, key: &PyObject, hash: PyHash, vm: &VirtualMachine) -> PyResult<Option<usize>> {
        let mut keys = this.lock();
        let first = |keys: &Self| keys.by_hash.get(&hash).copied().unwrap_or(NONE);
        let mut place = first(&keys);
        while let Some(node) = keys.get(place) {
            if node.key.is(key) {
                return Ok(Some(place));
            }
            let candidate = node.key.clone();
            drop(keys);
            let (is_equal, identity) = (vm.bool_eq(&candidate, key)?, candidate.get_id());
            drop(candidate);
            keys = this.lock();
            place = match keys.get(place).filter(|node| node.key.get_id() == identity) {
                Some(_) if is_equal => return Ok(Some(place)),
                Some(node) => node.same_hash,
                None => first(&keys),
            };
        }
        Ok(None)
    }

    /// Adds a key that is not there yet, at the back.
    pub fn push(&mut self, key: PyObjectRef, hash: PyHash, value: Option<PyObjectRef>) {
        let place = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(None);
            self.nodes.len() - 1
        });
        let same_hash = self.by_hash.insert(hash, place).unwrap_or(NONE);
        self.nodes[place] = Some(Node { key, value, hash, neighbours: [NONE; 2], same_hash });
        self.attach(place, End::Back);
    }

    pub fn remove(&mut self, place: usize) -> Option<Node> {
        self.detach(place);
        let node = self.nodes.get_mut(place)?.take()?;
        self.free.push(place);
        let Entry::Occupied(mut first) = self.by_hash.entry(node.hash) else { return Some(node) };
        let mut earlier = *first.get();
        if earlier != place {
            while let Some(other) = self.get_mut(earlier) {
                earlier = other.same_hash;
                if earlier == place {
                    other.same_hash = node.same_hash;
                }
            }
        } else if node.same_hash == NONE {
            first.remove();
        } else {
            first.insert(node.same_hash);
        }
        Some(node)
    }

    #[inline]
    pub fn move_to(&mut self, place: usize, end: End) {
        if self.end(end) != place {
            self.detach(place);
            self.attach(place, end);
        }
    }

    /// Removes all the nodes.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { state: self.state + 1, ..Self::default() })
    }

    /// Makes `target` the next towards an end from a place. From no place, that is the other end.
    #[inline]
    fn link(&mut self, place: usize, towards: End, target: usize) {
        match self.get_mut(place) {
            Some(node) => node.neighbours[towards as usize] = target,
            None => self.ends[towards.other() as usize] = target,
        }
    }

    fn detach(&mut self, place: usize) {
        let Some(&Node { neighbours: [before, after], .. }) = self.get(place) else { return };
        self.link(before, End::Back, after);
        self.link(after, End::Front, before);
        self.state += 1;
    }

    fn attach(&mut self, place: usize, end: End) {
        let outermost = self.end(end);
        self.link(outermost, end, place);
        self.link(place, end.other(), outermost);
        self.link(place, end, NONE);
        self.ends[end as usize] = place;
        self.state += 1;
    }
}

// SAFETY: each reference that it owns is visited once.
unsafe impl Traverse for LinkedKeys {
    fn traverse(&self, visit: &mut TraverseFn<'_>) {
        for node in self.nodes.iter().flatten() {
            node.key.traverse(visit);
            node.value.traverse(visit);
        }
    }

    fn clear(&mut self, out: &mut Vec<PyObjectRef>) {
        for node in self.take().nodes.into_iter().flatten() {
            out.push(node.key);
            out.extend(node.value);
        }
    }
}
