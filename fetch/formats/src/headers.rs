//! Core metadata: headers as in an email, up to the first empty line.

/// The fields of a `METADATA` or `PKG-INFO` file, in their order.
#[derive(Debug)]
pub struct Headers<'a>(Vec<(&'a str, String)>);

impl<'a> Headers<'a> {
    /// An indented line continues the field before it. Any other line without a colon is skipped, since old tools
    /// wrote licences and summaries of several lines without indenting them.
    pub fn parse(text: &'a str) -> Self {
        let mut fields: Vec<(&str, String)> = Vec::new();
        for line in text.lines().take_while(|line| !line.is_empty()) {
            if line.starts_with([' ', '\t']) {
                if let Some((_, value)) = fields.last_mut() {
                    value.push_str(line);
                }
            } else if let Some((name, value)) = line.split_once(':') {
                fields.push((name, value.into()));
            }
        }
        Self(fields)
    }

    /// Each field's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (*name, value.trim()))
    }

    /// The values of the fields of this name, in any case.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.iter().filter(move |(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The first of them.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }
}

#[test]
fn fields_repeat_continue_and_end_at_the_body() {
    let text =
        "NAME:a\r\nLicense: x\r\n  Name: b\r\nRequires-Dist: c\r\nrequires-dist: d;\r\n os_name=='nt'\r\n\r\nName: e";
    let headers = Headers::parse(text);
    assert_eq!(Vec::from_iter(headers.all("Name")), ["a"]);
    assert_eq!(Vec::from_iter(headers.all("Requires-Dist")), ["c", "d; os_name=='nt'"]);
}
