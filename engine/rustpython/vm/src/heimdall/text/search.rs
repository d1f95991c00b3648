//! Finding bytes in bytes, without the cost of preparing a search where the answer is near.

use memchr::{memchr, memmem, memrchr};

/// How many false starts are put up with before a search is prepared.
const FALSE_STARTS: usize = 4;

#[inline]
pub(crate) fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let [first, rest @ ..] = needle else { return Some(0) };
    let mut from = 0;
    for _ in 0..FALSE_STARTS {
        from += memchr(*first, &haystack[from..])? + 1;
        if rest.is_empty() || haystack[from..].starts_with(rest) {
            return Some(from - 1);
        }
    }
    memmem::find(&haystack[from..], needle).map(|offset| from + offset)
}

#[inline]
pub(crate) fn rfind(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    match *needle {
        [only] => memrchr(only, haystack),
        _ => memmem::rfind(haystack, needle),
    }
}

/// The offsets of a needle that is not empty, where they do not overlap.
#[inline]
pub(crate) fn occurrences<'a>(haystack: &'a [u8], needle: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    let finder = (needle.len() > 1 && haystack.len() > 256).then(|| Box::new(memmem::Finder::new(needle)));
    let mut from = 0;
    std::iter::from_fn(move || {
        let rest = &haystack[from..];
        let at = from + finder.as_ref().map_or_else(|| find(rest, needle), |finder| finder.find(rest))?;
        from = at + needle.len();
        Some(at)
    })
}

pub(crate) fn count(haystack: &[u8], needle: &[u8]) -> usize {
    match *needle {
        [only] => memchr::memchr_iter(only, haystack).count(),
        _ => occurrences(haystack, needle).count(),
    }
}
