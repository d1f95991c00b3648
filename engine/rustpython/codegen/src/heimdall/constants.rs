//! An index of a code object's constants, so that a long literal compiles in linear time.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use rustpython_compiler_core::bytecode::ConstantData;

/// Up to this many constants, comparing them all is the quicker way.
const FEW: usize = 24;

/// The hash and the position of each constant that it has seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index(BTreeSet<(u64, usize)>);

fn hash(constant: &ConstantData) -> u64 {
    let mut hasher = DefaultHasher::new();
    match constant {
        ConstantData::Tuple { elements } => elements.iter().for_each(|element| hasher.write_u64(hash(element))),
        ConstantData::Slice { elements } => elements.iter().for_each(|element| hasher.write_u64(hash(element))),
        // Their order does not count.
        ConstantData::Frozenset { elements } => hasher.write_u64(elements.iter().map(hash).max().unwrap_or(0)),
        ConstantData::Code { code } => {
            (code.first_line_number.map(|line| line.get()), &code.linetable).hash(&mut hasher)
        }
        other => other.hash(&mut hasher),
    }
    hasher.finish()
}

impl Index {
    /// Since the last call, `constants` may only have grown at its end.
    pub(crate) fn find(
        &mut self,
        constants: &[ConstantData],
        wanted: &ConstantData,
        are_same: fn(&ConstantData, &ConstantData) -> bool,
    ) -> Option<usize> {
        if constants.len() <= FEW {
            return constants.iter().position(|constant| are_same(constant, wanted));
        }
        let unseen = constants.iter().enumerate().skip(self.0.len());
        self.0.extend(unseen.map(|(position, constant)| (hash(constant), position)));
        let key = hash(wanted);
        self.0.range((key, 0)..=(key, usize::MAX)).map(|&(_, at)| at).find(|&at| are_same(&constants[at], wanted))
    }
}
