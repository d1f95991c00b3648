//! A map that is copied in constant time: a copy shares frozen layers and writes to one of its own.

use std::sync::Arc;

use foldhash::HashMap;
use heimdall_shell_syntax::ast::Name;

use super::Var;

/// Past this many layers they are merged, so that look-ups stay quick.
const MAX_LAYERS: u32 = 24;

#[derive(Default)]
pub(super) struct Layers {
    /// `None` hides a variable of a lower layer.
    own: HashMap<Name, Option<Var>>,
    below: Option<Arc<Layers>>,
    height: u32,
}

impl Layers {
    pub fn fork(&mut self) -> Self {
        self.thaw();
        if self.height >= MAX_LAYERS {
            let own = self.visible().map(|(name, var)| (name.clone(), Some(var.clone()))).collect();
            *self = Self { own, below: None, height: 0 };
        }
        if !self.own.is_empty() {
            let height = self.height + 1;
            *self = Self { below: Some(Arc::new(std::mem::take(self))), height, own: HashMap::default() };
        }
        Self { own: HashMap::default(), below: self.below.clone(), height: self.height }
    }

    /// Takes back the layers that no copy shares any more, so that writes are in place again.
    #[inline]
    fn thaw(&mut self) {
        while let Some(below) = self.below.take_if(|below| Arc::strong_count(below) == 1) {
            let Some(below) = Arc::into_inner(below) else { return };
            let changes = std::mem::replace(self, below).own;
            for (name, var) in changes {
                if var.is_none() && self.below.is_none() {
                    self.own.remove(&name);
                } else {
                    self.own.insert(name, var);
                }
            }
        }
    }

    fn downwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |layer| layer.below.as_deref())
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&Var> {
        self.downwards().find_map(|layer| layer.own.get(name))?.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Var> {
        self.thaw();
        if self.below.is_some() && !self.own.contains_key(name) {
            let (name, var) = self.downwards().find_map(|layer| layer.own.get_key_value(name))?;
            let (name, var) = (name.clone(), var.clone());
            return self.own.entry(name).or_insert(var).as_mut();
        }
        self.own.get_mut(name)?.as_mut()
    }

    pub fn entry(&mut self, name: &str) -> &mut Var {
        if self.get_mut(name).is_none() {
            return self.own.entry(name.into()).or_default().get_or_insert_default();
        }
        self.get_mut(name).expect("it was just found")
    }

    pub fn remove(&mut self, name: &str) {
        if let Some((name, _)) = self.own.remove_entry(name)
            && self.get(&name).is_some()
        {
            self.own.insert(name, None);
        }
    }

    pub fn visible(&self) -> impl Iterator<Item = (&Name, &Var)> {
        let mut all = HashMap::default();
        for (name, var) in self.downwards().flat_map(|layer| &layer.own) {
            all.entry(name).or_insert(var);
        }
        all.into_iter().filter_map(|(name, var)| Some((name, var.as_ref()?)))
    }
}
