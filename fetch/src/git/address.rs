//! The many ways to write a repository, a ref in it and a folder.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::{Error, Result};

const SHORT_FORMS: [(&str, &str); 3] =
    [("github:", "https://github.com/"), ("gitlab:", "https://gitlab.com/"), ("bitbucket:", "https://bitbucket.org/")];

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// It may hold a login.
    pub repository: Url,
    /// Empty for the default branch.
    pub reference: String,
    pub folder: String,
    /// In the address of a web page nothing marks where the ref ends and the folder starts, so `reference` holds both.
    pub is_page: bool,
}

impl Address {
    /// Takes the forms of git, npm and pip, and the address of a page on GitHub or GitLab. SSH becomes HTTPS.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.strip_prefix("git+").unwrap_or(text);
        let short =
            SHORT_FORMS.iter().find_map(|(prefix, start)| Some(format!("{start}{}", text.strip_prefix(prefix)?)));
        let secure_shell = text.strip_prefix("ssh://").or(text.starts_with("git@").then_some(text)).map(|rest| {
            let rest = rest.split_once('@').filter(|(user, _)| !user.contains('/')).map_or(rest, |(_, rest)| rest);
            let (host, path) = rest.split_once([':', '/']).unwrap_or((rest, ""));
            let without_port =
                path.split_once('/').filter(|(port, _)| text.starts_with("ssh:") && port.parse::<u16>().is_ok());
            format!("https://{host}/{}", without_port.map_or(path, |(_, path)| path))
        });
        let full = short.or(secure_shell).or(text.strip_prefix("git://").map(|rest| format!("https://{rest}")));
        let mut url = Url::parse(full.as_deref().unwrap_or(text))
            .map_err(|error| Error::invalid(format!("not an address: {error}")))?;
        if url.host_str() == Some("www.github.com") {
            _ = url.set_host(Some("github.com"));
        }

        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().trim_matches('/').to_owned();
        let (mut reference, mut folder) = (String::new(), String::new());
        for part in url.fragment().unwrap_or("").replace("::", "&").split('&') {
            match part.split_once(['=', ':']) {
                Some(("subdirectory" | "path", path)) => folder = decode(path),
                Some(("egg", _)) => {}
                Some((name, path)) => (reference, folder) = (decode(name), decode(path)),
                None => reference = decode(part),
            }
        }
        let path = url.path().trim_matches('/').to_owned();
        let parts: Vec<_> = path.split('/').collect();
        let page = (2..parts.len().saturating_sub(1)).find(|&at| matches!(parts[at], "tree" | "blob" | "commit"));
        let repository = match (page, path.split_once('@').filter(|(start, _)| !start.is_empty())) {
            (Some(at), _) => {
                reference = decode(&parts[at + 1..].join("/"));
                parts[..at].join("/").trim_end_matches("/-").to_owned()
            }
            (None, Some((repository, name))) => {
                reference = decode(name);
                repository.to_owned()
            }
            (None, None) => path.clone(),
        };
        if repository.is_empty() {
            return Err(Error::invalid("the address names no repository"));
        }
        url.set_path(&repository);
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self { repository: url, reference, folder, is_page: page.is_some() })
    }
}

#[test]
fn every_form_names_the_same_parts() {
    for (text, expected) in [
        ("git@a.test:o/r.git", "https://a.test/o/r.git||"),
        ("git+ssh://git@a.test:2222/o/r#v1", "https://a.test/o/r|v1|"),
        ("github:o/r#v1:src/x", "https://github.com/o/r|v1|src/x"),
        ("git+https://a.test/o/r.git@fix/1#egg=r&subdirectory=src", "https://a.test/o/r.git|fix/1|src"),
        ("https://a.test/o/r#v1::path:src", "https://a.test/o/r|v1|src"),
        ("https://www.github.com/o/tree/tree/main/a%20b/?tab=readme", "https://github.com/o/tree|main/a b|"),
        ("https://a.test/group/sub/r/-/tree/main", "https://a.test/group/sub/r|main|"),
    ] {
        let Address { repository, reference, folder, .. } = Address::parse(text).unwrap();
        assert_eq!(format!("{repository}|{reference}|{folder}"), expected);
    }
}
