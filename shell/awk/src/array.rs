//! awk's associative arrays, which list their keys in the order that gawk does.

use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::value::Value;

/// The sizes that gawk's hash table goes through.
const TABLE_SIZES: [usize; 8] = [13, 127, 1021, 8191, 131_071, 1_048_573, 8_388_593, 16_777_213];

/// A subscript. A string that spells an integer is that integer.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Integer(i32),
    Text(&'a [u8]),
}

impl<'a> Key<'a> {
    pub fn from_text(text: &'a [u8]) -> Self {
        let spells_integer = matches!(text, [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]) && text.len() <= 11;
        let integer = spells_integer.then(|| str::from_utf8(text).ok()?.parse().ok()).flatten();
        integer.map_or(Self::Text(text), Self::Integer)
    }
}

#[derive(Default)]
pub(super) struct Array {
    /// The elements 1 to n, for as long as the array holds nothing else.
    list: Vec<Value>,
    integers: IndexMap<i32, Entry, RandomState>,
    texts: IndexMap<Rc<[u8]>, Entry, RandomState>,
    /// gawk keeps integers in order only when the first key was one.
    began_with_text: bool,
    insertions: u64,
    /// How many arrays hold this one.
    pub depth: usize,
}

struct Entry {
    value: Value,
    age: u64,
}

impl Array {
    pub fn len(&self) -> usize {
        self.list.len() + self.integers.len() + self.texts.len()
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.integers.clear();
        self.texts.clear();
    }

    /// Replaces the contents with elements numbered from 1.
    pub fn fill(&mut self, values: impl IntoIterator<Item = Value>) {
        self.clear();
        self.began_with_text = false;
        self.list.extend(values);
    }

    fn list_index(&self, key: Key) -> Option<usize> {
        match key {
            Key::Integer(number @ 1..) if number as usize <= self.list.len() => Some(number as usize - 1),
            _ => None,
        }
    }

    pub fn get(&self, key: Key) -> Option<&Value> {
        match (self.list_index(key), key) {
            (Some(index), _) => Some(&self.list[index]),
            (None, Key::Integer(number)) => self.integers.get(&number).map(|entry| &entry.value),
            (None, Key::Text(text)) => self.texts.get(text).map(|entry| &entry.value),
        }
    }

    /// The element, which comes into being if it was not there.
    pub fn entry(&mut self, key: Key) -> &mut Value {
        if let Some(index) = self.list_index(key) {
            return &mut self.list[index];
        }
        if self.integers.is_empty() && self.texts.is_empty() {
            self.began_with_text = self.list.is_empty() && matches!(key, Key::Text(_));
            if matches!(key, Key::Integer(number) if number as usize == self.list.len() + 1) {
                return self.list.push_mut(Value::Unset);
            }
            self.spill_list();
        }
        self.insertions += 1;
        let new = Entry { value: Value::Unset, age: self.insertions };
        match key {
            Key::Integer(number) => &mut self.integers.entry(number).or_insert(new).value,
            Key::Text(text) => {
                let index = self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into(), new).0);
                &mut self.texts[index].value
            }
        }
    }

    pub fn set(&mut self, key: impl AsRef<[u8]>, value: impl Into<Value>) {
        *self.entry(Key::from_text(key.as_ref())) = value.into();
    }

    pub fn remove(&mut self, key: Key) {
        match self.list_index(key) {
            Some(index) if index + 1 == self.list.len() => drop(self.list.pop()),
            Some(_) => self.spill_list(),
            None => {}
        }
        match key {
            Key::Integer(number) => self.integers.swap_remove(&number),
            Key::Text(text) => self.texts.swap_remove(text),
        };
    }

    fn spill_list(&mut self) {
        self.integers.extend((1..).zip(self.list.drain(..).map(|value| Entry { value, age: 0 })));
    }

    pub fn keys(&self) -> Vec<Value> {
        let spell = |number: i32| Value::from(itoa::Buffer::new().format(number));
        let mut hashed: Vec<(u64, Value)> =
            self.texts.iter().map(|(text, entry)| (entry.age, text[..].into())).collect();
        let mut ordered: Vec<i32> = (1..).take(self.list.len()).collect();
        for (&number, entry) in &self.integers {
            if self.began_with_text { hashed.push((entry.age, spell(number))) } else { ordered.push(number) }
        }
        hashed.sort_unstable_by_key(|(age, _)| *age);
        ordered.sort_unstable();
        let mut keys = in_table_order(hashed.into_iter().map(|(_, key)| key));
        keys.extend(ordered.into_iter().map(spell));
        keys
    }
}

/// Replays the insertions into a table like gawk's, since scripts that print `for (k in a)` unsorted show its order.
fn in_table_order(oldest_first: impl Iterator<Item = Value>) -> Vec<Value> {
    // A chain is walked from its newest link, hence the reversal before each stable sort by bucket.
    let walk = |table: &mut Vec<(u32, Value)>, size: usize| {
        table.reverse();
        table.sort_by_key(|(hash, _)| *hash as usize % size);
    };
    let mut table = Vec::new();
    let mut growths = 0;
    for key in oldest_first {
        if (table.len() + 1) / TABLE_SIZES[growths] > 2 && growths + 1 < TABLE_SIZES.len() {
            walk(&mut table, TABLE_SIZES[growths]);
            growths += 1;
        }
        let bytes = key.as_bytes().unwrap_or_default().iter();
        table.push((bytes.fold(0u32, |hash, &byte| hash.wrapping_mul(65_599).wrapping_add(byte as i8 as u32)), key));
    }
    walk(&mut table, TABLE_SIZES[growths]);
    table.into_iter().map(|(_, key)| key).collect()
}
