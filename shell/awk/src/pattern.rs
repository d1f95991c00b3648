//! An awk pattern, which `IGNORECASE` can turn blind to case at any time.

use std::cell::OnceCell;
use std::rc::Rc;

use bstr::ByteSlice;
use heimdall_patterns::regex::{Options, Regex, Syntax};

pub(super) struct Pattern {
    pub source: Vec<u8>,
    options: Options,
    exact: Regex,
    caseless: OnceCell<Regex>,
}

impl Pattern {
    pub fn new(source: &[u8], bytes: bool) -> Result<Rc<Self>, String> {
        let options = Options { bytes, ..Options::default() };
        let exact = Regex::new(source, Syntax::Awk, options)
            .map_err(|error| format!("invalid regexp: {error}: /{}/", source.as_bstr()))?;
        Ok(Rc::new(Self { source: source.to_vec(), options, exact, caseless: OnceCell::new() }))
    }

    pub fn regex(&self, ignore_case: bool) -> &Regex {
        if !ignore_case {
            return &self.exact;
        }
        self.caseless.get_or_init(|| {
            Regex::new(&self.source, Syntax::Awk, Options { ignore_case, ..self.options })
                .unwrap_or_else(|_| self.exact.clone())
        })
    }
}
