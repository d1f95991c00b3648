//! yq's flags, and the settings that they make.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome, flags};

use super::formats::Dialects;
use super::table::Table;
use super::xml::Xml;

flags! {
    /// Runs an expression on each document of the files, or of standard input, as Mike Farah's yq 4 does.
    /// After `eval-all` or `ea` it runs once, on all documents. A file's extension chooses the formats.
    pub(super) struct Flags: "[eval | eval-all] [OPTION]... [EXPRESSION] [FILE]..." {
        /// write the result to the first file
        in_place: bool = "-i --inplace",
        /// run once, on null
        null_input: bool = "-n --null-input",
        /// read yaml, json, xml, toml, csv, tsv or props
        input_format: Option<Vec<u8>> = "-p --input-format=FORMAT",
        /// write yaml, json, xml, csv, tsv, props or shell
        output_format: Option<Vec<u8>> = "-o --output-format=FORMAT",
        /// the same as -o json
        json: bool = "-j --tojson",
        /// indent by N spaces (2); JSON with 0 is on one line
        indent: Option<Vec<u8>> = "-I --indent=N",
        /// let the dash of a sequence count as indentation
        compact_sequences: bool = "-c --yaml-compact-seq-indent",
        /// drop the quotes and brackets that are not needed
        pretty: bool = "-P --prettyPrint",
        /// print a scalar without quotes, in JSON too
        raw: bool = "-r",
        /// the same, or with false the opposite
        unwrap: Option<Vec<u8>> = "--unwrapScalar[=BOOL]",
        /// print no --- between documents
        no_separators: bool = "-N --no-doc",
        /// end each result with NUL
        nul_output: bool = "-0 --nul-output",
        /// fail unless a result is neither null nor false
        exit_status: bool = "-e --exit-status",
        /// write each result to the file that this expression names; it sees $index
        split: Option<Vec<u8>> = "-s --split-exp=EXPRESSION",
        /// read only the YAML at the top of a file: extract, or process to keep the rest
        front_matter: Option<Vec<u8>> = "-f --front-matter=MODE",
        /// the expression, if it could be taken for a file
        expression: Option<Vec<u8>> = "--expression=EXPRESSION",
        /// read the expression from a file
        from_file: Option<Vec<u8>> = "--from-file=FILE",
        /// the character between the cells of CSV (,)
        csv_separator: Option<Vec<u8>> = "--csv-separator=CHARACTER",
        /// read a CSV cell that is a map or a sequence in YAML as one (true)
        csv_auto_parse: Option<Vec<u8>> = "--csv-auto-parse[=BOOL]",
        /// the same for TSV (true)
        tsv_auto_parse: Option<Vec<u8>> = "--tsv-auto-parse[=BOOL]",
        /// what the key of an attribute starts with (+@)
        xml_attribute_prefix: Option<Vec<u8>> = "--xml-attribute-prefix=TEXT",
        /// the key of the text of an element that also has attributes or children (+content)
        xml_content_name: Option<Vec<u8>> = "--xml-content-name=NAME",
        /// the key of a DOCTYPE (+directive)
        xml_directive_name: Option<Vec<u8>> = "--xml-directive-name=NAME",
        /// what the key of a processing instruction starts with (+p_)
        xml_instruction_prefix: Option<Vec<u8>> = "--xml-proc-inst-prefix=TEXT",
        /// keep the namespace prefixes of names (true)
        xml_keep_namespace: Option<Vec<u8>> = "--xml-keep-namespace[=BOOL]",
        /// leave out a DOCTYPE
        xml_skip_directives: Option<Vec<u8>> = "--xml-skip-directives[=BOOL]",
        /// leave out processing instructions, such as <?xml ...?>
        xml_skip_instructions: Option<Vec<u8>> = "--xml-skip-proc-inst[=BOOL]",
        /// refuse unknown entities and attributes without quotes
        xml_strict: Option<Vec<u8>> = "--xml-strict-mode[=BOOL]",
        /// show the version
        version: bool = "-V --version",
        /// has no effect: there are no colours, and merges follow the standard
        _defaults: bool = "-M --no-colors --yaml-fix-merge-anchor-to-spec",
    }
}

impl Flags {
    pub fn dialects(&self) -> Outcome<Dialects> {
        let separator = match text_or(&self.csv_separator, ",").replace(r"\t", "\t").parse() {
            Ok('"' | '\n' | '\r') | Err(_) => {
                return Err(Failure::new("--csv-separator takes one character, other than a quote or a newline"));
            }
            Ok(separator) => separator,
        };
        Ok(Dialects {
            csv: Table { separator, parses_cells: switch_or(&self.csv_auto_parse, true)? },
            tsv: Table { separator: '\t', parses_cells: switch_or(&self.tsv_auto_parse, true)? },
            xml: Xml {
                attribute_prefix: text_or(&self.xml_attribute_prefix, "+@"),
                content_name: text_or(&self.xml_content_name, "+content"),
                directive_name: text_or(&self.xml_directive_name, "+directive"),
                instruction_prefix: text_or(&self.xml_instruction_prefix, "+p_"),
                keeps_namespaces: switch_or(&self.xml_keep_namespace, true)?,
                skips_directives: switch_or(&self.xml_skip_directives, false)?,
                skips_instructions: switch_or(&self.xml_skip_instructions, false)?,
                is_strict: switch_or(&self.xml_strict, false)?,
            },
        })
    }
}

fn text_or(value: &Option<Vec<u8>>, default: &str) -> String {
    value.as_ref().map_or(default.into(), |value| value.to_str_lossy().into())
}

/// Go's switches take an optional value.
fn switch_or(value: &Option<Vec<u8>>, default: bool) -> Outcome<bool> {
    match value.as_ref().map(|value| value.to_ascii_lowercase()).as_deref() {
        None => Ok(default),
        Some(b"" | b"true" | b"t" | b"1") => Ok(true),
        Some(b"false" | b"f" | b"0") => Ok(false),
        Some(other) => Err(Failure::new(format!("invalid argument '{}': use true or false", other.as_bstr()))),
    }
}
