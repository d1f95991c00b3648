//! Paths as text: nothing here looks at a file.

/// `path` as seen from the folder `base`. An absolute `path` wins.
pub fn join(base: &[u8], path: &[u8]) -> Vec<u8> {
    if base.is_empty() || path.starts_with(b"/") {
        path.to_vec()
    } else if base.ends_with(b"/") {
        [base, path].concat()
    } else {
        [base, b"/", path].concat()
    }
}

/// The names along `path`, without empty ones and `.`.
pub fn components(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|name| !name.is_empty() && *name != b".")
}

/// The absolute `path` with `.`, `..` and repeated slashes folded away.
pub fn normalize(path: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(path.len());
    for name in components(path) {
        if name == b".." {
            pop(&mut folded);
        } else {
            push(&mut folded, name);
        }
    }
    if folded.is_empty() {
        folded.push(b'/');
    }
    folded
}

/// The last name in `path`, as `basename` gives it.
pub fn basename(path: &[u8]) -> &[u8] {
    match trim_slashes(path) {
        [] => &path[..path.len().min(1)],
        trimmed => split(trimmed).1,
    }
}

/// The folder that holds `path`, as `dirname` gives it.
pub fn dirname(path: &[u8]) -> &[u8] {
    match trim_slashes(split(trim_slashes(path)).0) {
        [] if path.starts_with(b"/") => b"/",
        [] => b".",
        parent => parent,
    }
}

/// What follows `folder` in `path`, if `path` is that folder or lies below it. Both are normalised.
pub fn strip_prefix<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    match path.strip_prefix(trim_slashes(folder))? {
        [] => Some(&[]),
        [b'/', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// What stands before and after the last slash.
pub(crate) fn split(path: &[u8]) -> (&[u8], &[u8]) {
    match path.iter().rposition(|&byte| byte == b'/') {
        Some(slash) => (&path[..slash], &path[slash + 1..]),
        None => (&[], path),
    }
}

pub(crate) fn push(path: &mut Vec<u8>, name: &[u8]) {
    path.push(b'/');
    path.extend_from_slice(name);
}

pub(crate) fn pop(path: &mut Vec<u8>) {
    path.truncate(split(path).0.len());
}

fn trim_slashes(mut path: &[u8]) -> &[u8] {
    while let [rest @ .., b'/'] = path {
        path = rest;
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_folders_match_coreutils() {
        for (path, folder, name) in [
            ("/a/b", "/a", "b"),
            ("/a", "/", "a"),
            ("a//b//", "a", "b"),
            ("a", ".", "a"),
            ("//", "/", "/"),
            ("", ".", ""),
        ] {
            assert_eq!(dirname(path.as_bytes()), folder.as_bytes(), "{path}");
            assert_eq!(basename(path.as_bytes()), name.as_bytes(), "{path}");
        }
    }

    #[test]
    fn dots_fold_and_stop_at_the_root() {
        assert_eq!(normalize(b"/a/./b//../a..b/"), b"/a/a..b");
        assert_eq!(normalize(b"/../.."), b"/");
    }

    #[test]
    fn a_prefix_is_whole_names() {
        assert_eq!(strip_prefix(b"/work/a", b"/work"), Some(&b"a"[..]));
        assert_eq!(strip_prefix(b"/workspace", b"/work"), None);
        assert_eq!(strip_prefix(b"/a", b"/"), Some(&b"a"[..]));
    }
}
