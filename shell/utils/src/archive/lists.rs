//! Info-ZIP's options that take a list, as in `-x a b`.

/// Takes the words that follow each of `options` out of `args`, up to the next option.
pub(super) fn take_list(args: &mut Vec<Vec<u8>>, options: [&str; 2]) -> Vec<Vec<u8>> {
    let (mut list, mut is_inside) = (Vec::new(), false);
    args.retain(|arg| {
        if arg.starts_with(b"-") {
            is_inside = options.iter().any(|option| option.as_bytes() == arg);
        } else if is_inside {
            list.push(arg.clone());
        }
        !is_inside
    });
    list
}
