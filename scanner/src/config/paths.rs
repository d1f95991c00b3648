//! Paths as a config spells them.

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| if folder.is_empty() { "/" } else { folder })
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn join(folder: &str, path: &str) -> String {
    match path.trim_start_matches("./") {
        _ if path.starts_with('/') => path.into(),
        "" | "." => folder.into(),
        path if folder == "." => path.into(),
        path => format!("{}/{path}", folder.trim_end_matches('/')),
    }
}
