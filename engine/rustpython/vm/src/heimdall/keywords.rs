//! A native call's keyword arguments, which take one word when there are none.

use std::hash::BuildHasherDefault;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use crate::common::wtf8::Wtf8Buf;
use crate::function::KwArgsMap;

#[derive(Clone, Debug)]
pub(crate) struct Keywords<T>(Option<Box<KwArgsMap<T>>>);

struct Empty<'a, T>(PhantomData<&'a T>);

impl<'a, T> Empty<'a, T> {
    const MAP: &'a KwArgsMap<T> = &KwArgsMap::with_hasher(BuildHasherDefault::new());
}

impl<T> Keywords<T> {
    pub const NONE: Self = Self(None);
}

impl<T> Deref for Keywords<T> {
    type Target = KwArgsMap<T>;

    #[inline(always)]
    fn deref(&self) -> &KwArgsMap<T> {
        self.0.as_deref().unwrap_or(Empty::MAP)
    }
}

impl<T> DerefMut for Keywords<T> {
    fn deref_mut(&mut self) -> &mut KwArgsMap<T> {
        self.0.get_or_insert_default()
    }
}

impl<T> From<KwArgsMap<T>> for Keywords<T> {
    fn from(map: KwArgsMap<T>) -> Self {
        Self((!map.is_empty()).then(|| Box::new(map)))
    }
}

impl<T> FromIterator<(Wtf8Buf, T)> for Keywords<T> {
    fn from_iter<I: IntoIterator<Item = (Wtf8Buf, T)>>(pairs: I) -> Self {
        KwArgsMap::from_iter(pairs).into()
    }
}

impl<T> IntoIterator for Keywords<T> {
    type Item = (Wtf8Buf, T);
    type IntoIter = indexmap::map::IntoIter<Wtf8Buf, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.map(|map| *map).unwrap_or_default().into_iter()
    }
}
