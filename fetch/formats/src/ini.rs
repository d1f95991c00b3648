//! INI files, as Python's `configparser` reads them, without interpolation.

/// The options of an INI file, in their order.
#[derive(Debug, Default)]
pub struct Ini<'a> {
    options: Vec<Entry<'a>>,
    first_bad_line: Option<usize>,
}

#[derive(Debug)]
struct Entry<'a> {
    section: &'a str,
    key: &'a str,
    value: String,
}

impl<'a> Ini<'a> {
    /// Reads every line that is valid. [`check`](Self::check) tells whether all were.
    ///
    /// A line that is indented further than its option continues the value. A comment takes a whole line.
    pub fn parse(text: &'a str) -> Self {
        let (mut ini, mut section, mut option_indent) = (Self::default(), None, None);
        for (whole, number) in text.lines().zip(1..) {
            let (line, indent) = (whole.trim(), whole.len() - whole.trim_start().len());
            if line.is_empty() || line.starts_with(['#', ';']) {
                continue;
            }
            if let Some(last) = ini.options.last_mut().filter(|_| option_indent.is_some_and(|known| indent > known)) {
                last.value.extend(["\n", line]);
            } else if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
                (section, option_indent) = (Some(name), None);
            } else if let (Some(section), Some((key, value))) = (section, line.split_once(['=', ':'])) {
                ini.options.push(Entry { section, key: key.trim_end(), value: value.trim_start().into() });
                option_indent = Some(indent);
            } else {
                ini.first_bad_line.get_or_insert(number);
            }
        }
        ini
    }

    /// Fails at the first line that is not valid. The message does not quote it, since it may hold a secret.
    pub fn check(self) -> Result<Self, String> {
        match self.first_bad_line {
            Some(number) => Err(format!("line {number} is neither a [section] nor a key with a value in one")),
            None => Ok(self),
        }
    }

    /// The keys and values of a section. Its name may be in any case.
    pub fn section(&self, name: &str) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.options.iter().filter(move |entry| entry.section.eq_ignore_ascii_case(name));
        entries.map(|entry| (entry.key, entry.value.trim()))
    }

    /// The last value of `key`. As for pip and setuptools, case does not count, and `-` is the same as `_`.
    pub fn get(&self, section: &str, key: &str) -> Option<&str> {
        let normal = |key: &str| key.to_lowercase().replace('_', "-");
        self.section(section).filter(|(known, _)| normal(known) == normal(key)).map(|(_, value)| value).last()
    }
}

#[test]
fn values_continue_on_indented_lines() {
    let text = "# c\r\n[a]\r\n  One_Two: x=1 ; y\r\n  list =\r\n    p>=1\r\n\r\n    # c\r\n    [q]\r\n[b]\r\nlist = r";
    let ini = Ini::parse(text).check().unwrap();
    assert_eq!(ini.get("a", "one-two"), Some("x=1 ; y"));
    assert_eq!(ini.get("a", "list"), Some("p>=1\n[q]"));
    assert_eq!(Vec::from_iter(ini.section("b")), [("list", "r")]);
}

#[test]
fn a_bad_line_is_named() {
    assert!(Ini::parse("a = 1\n").check().unwrap_err().starts_with("line 1 "));
    assert!(Ini::parse("[a]\nb = 1\n<<<<<<< HEAD\n").check().unwrap_err().starts_with("line 3 "));
}
