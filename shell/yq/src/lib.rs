//! `yq`, in Mike Farah's dialect: jq-like expressions on YAML that keeps its comments.

mod dates;
mod eval;
mod flags;
mod flat;
mod formats;
mod functions;
mod node;
mod operators;
mod parser;
mod strings;
mod table;
mod toml;
mod xml;
mod yaml;

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Outcome, Utility};
use heimdall_shell_common::arguments::number_or;
use heimdall_shell_common::in_place::InPlace;
use heimdall_vfs::path::dirname;

use self::eval::{Evaluator, Missing};
use self::flags::Flags;
use self::formats::Format;
use self::node::{Kind, Node, Origin};
use self::parser::Expr;
use self::yaml::Layout;

/// The command, under each of its names.
#[rustfmt::skip]
pub const UTILITIES: &[Utility] = &[
    Utility::new("yq", run),
];

fn run(context: &Context) -> Outcome {
    match evaluate(context) {
        Err(Failure::Message(message)) => {
            context.write_stderr(format!("Error: {message}\n").as_bytes());
            Ok(1)
        }
        outcome => outcome.map(|()| 0),
    }
}

fn read_file(context: &Context, path: &[u8]) -> Outcome<Vec<u8>> {
    let read = context.input(path).and_then(|mut input| input.rest());
    read.map_err(|error| Failure::about(format_args!("open {}", path.as_bstr()), error))
}

fn named_format(name: &Option<Vec<u8>>) -> Outcome<Option<Format>> {
    let Some(name) = name.as_deref().map(|name| name.strip_prefix(b"=").unwrap_or(name).to_str_lossy()) else {
        return Ok(None);
    };
    match Format::named(&name) {
        None if name != "auto" && name != "a" => {
            Err(Failure::new(format!("the format '{name}' is not supported: see yq --help")))
        }
        format => Ok(format),
    }
}

fn evaluate(context: &Context) -> Outcome<()> {
    // Go's flags take `-r=false`.
    let spell_out = |arg: &Vec<u8>| {
        arg.strip_prefix(b"-r=").map_or_else(|| arg.clone(), |value| [b"--unwrapScalar=", value].concat())
    };
    let (flags, mut files) =
        Flags::parse_from(context, &context.args().iter().map(spell_out).collect::<Vec<_>>(), Until::DoubleDash)?;
    if flags.version {
        return Ok(writeln!(
            context.stdout(),
            "yq (Heimdall {}, after mikefarah/yq) version v4",
            env!("CARGO_PKG_VERSION")
        )?);
    }
    let mut take_first =
        |wanted: &dyn Fn(&[u8]) -> bool| files.first().is_some_and(|first| wanted(first)).then(|| files.remove(0));
    let all_at_once = take_first(&|word| matches!(word, b"e" | b"eval" | b"ea" | b"eval-all"))
        .is_some_and(|word| word.ends_with(b"a") || word.ends_with(b"all"));
    let source = match (&flags.expression, &flags.from_file) {
        (Some(source), _) => source.clone(),
        (_, Some(path)) => read_file(context, path)?,
        _ => take_first(&|word| word != b"-" && !context.fs().metadata(word).is_ok_and(|found| found.is_file()))
            .unwrap_or_default(),
    };
    let expr = parser::parse(&source.to_str_lossy())?;
    if flags.in_place && files.first().is_none_or(|first| first == b"-") {
        return Err(Failure::new(
            "write in place flag only applicable when giving an expression and at least one file",
        ));
    } else if files.is_empty() && !flags.null_input {
        files.push(b"-".to_vec());
    }

    let extension = files
        .first()
        .and_then(|file| file.rsplit_once_str("."))
        .map(|(_, extension)| extension.to_str_lossy().to_ascii_lowercase());
    if let Some(name) =
        extension.as_deref().filter(|name| flags.input_format.is_none() && formats::MISSING.contains(name))
    {
        return Err(Failure::new(format!("the format '{name}' is not supported: see yq --help")));
    }
    let implied = extension
        .filter(|extension| extension.len() > 2)
        .and_then(|extension| Format::named(&extension))
        .unwrap_or(Format::Yaml);
    let stated = named_format(&flags.input_format)?;
    let output = named_format(&flags.output_format)?.or(flags.json.then_some(Format::Json));
    let indent = flags.indent.as_ref().map(|indent| indent.strip_prefix(b"=").unwrap_or(indent).to_vec());
    let layout = Layout { indent: number_or(&indent, 2, "indent")?.min(9), compact_sequences: flags.compact_sequences };
    let mut job = Job {
        flags: &flags,
        evaluator: Evaluator {
            context,
            files: &files,
            layout,
            dialects: flags.dialects()?,
            variables: Vec::new(),
            missing: Missing::Create,
        },
        input: stated.unwrap_or(implied),
        output: output.unwrap_or(if stated.is_some() { Format::Yaml } else { implied }),
        split: flags.split.as_ref().map(|source| parser::parse(&source.to_str_lossy())).transpose()?,
        last_origin: None,
        printed: 0,
        matched: false,
    };
    if !flags.in_place {
        return job.run(&expr, all_at_once, &mut context.stdout());
    }
    let edit = InPlace::start(context, context.fs(), &files[0], true);
    let mut edit = edit.map_err(|error| Failure::about(files[0].as_bstr(), error))?;
    job.run(&expr, all_at_once, &mut edit.output)?;
    Ok(edit.finish(None)?)
}

struct Job<'a> {
    flags: &'a Flags,
    evaluator: Evaluator<'a>,
    input: Format,
    output: Format,
    split: Option<Expr>,
    last_origin: Option<Origin>,
    printed: usize,
    /// A result was neither null nor false.
    matched: bool,
}

impl Job<'_> {
    fn run(&mut self, expr: &Expr, all_at_once: bool, out: &mut impl Write) -> Outcome<()> {
        let (context, mut documents, mut body) = (self.evaluator.context, Vec::new(), Vec::new());
        for (file, path) in self.evaluator.files.iter().enumerate() {
            let mut text = read_file(context, path)?;
            if self.flags.front_matter.is_some() && file == 0 {
                body = text.split_off(text.find("\n---").map_or(text.len(), |newline| newline + 1));
            }
            let read =
                self.input.read(&text, &self.evaluator.dialects, context.cancel()).map_err(|failure| match failure {
                    Failure::Message(message) => Failure::new(format!("bad file '{}': {message}", path.as_bstr())),
                    other => other,
                });
            for (document, node) in read?.into_iter().enumerate() {
                node.edit().origin = Some(Origin { file, document });
                node.edit().is_document = all_at_once;
                documents.push(node);
            }
            if !all_at_once {
                documents.drain(..).try_for_each(|document| self.process(expr, &[document], out))?;
            }
        }
        if self.flags.null_input {
            documents.push(Node::plain(""));
        }
        if !documents.is_empty() {
            self.process(expr, &documents, out)?;
        }
        if self.flags.front_matter.as_ref().is_some_and(|mode| mode.ends_with(b"process")) {
            out.write_all(&body)?;
        }
        if self.flags.exit_status && !self.matched { Err(Failure::new("no matches found")) } else { Ok(()) }
    }

    fn process(&mut self, expr: &Expr, documents: &[Node], out: &mut impl Write) -> Outcome<()> {
        for result in self.evaluator.eval(expr, documents)? {
            let text = self.render(&result)?;
            if let Some(name) = &self.split {
                self.evaluator.variables = vec![("index".into(), Node::plain(self.printed))];
                let name = self.evaluator.argument(name, &result)?.text();
                let extension = if name.contains('.') {
                    ""
                } else if self.output == Format::Json {
                    ".json"
                } else {
                    ".yml"
                };
                let (fs, path) = (self.evaluator.context.fs(), name + extension);
                fs.create_dir_all(dirname(path.as_bytes()))
                    .and_then(|()| fs.write(&path, text))
                    .map_err(|error| Failure::about(&path, error))?;
            } else {
                out.write_all(text.as_bytes())?;
            }
            self.printed += 1;
            self.matched |= result.is_true();
        }
        Ok(())
    }

    fn render(&mut self, result: &Node) -> Outcome<String> {
        let (flags, is_yaml, mut text) = (self.flags, self.output == Format::Yaml, String::new());
        let starts_document = self.last_origin.replace(result.origin()).is_some_and(|last| last != result.origin());
        if is_yaml {
            let header = &result.get().header;
            let separator = (starts_document && !header.starts_with("---")).then_some("---");
            let lines =
                separator.into_iter().chain(header.lines()).filter(|line| !flags.no_separators || *line != "---");
            text.extend(lines.flat_map(|line| [line, "\n"]));
        }
        if flags.pretty {
            result.tidy()?;
        }
        let unwraps = flags.unwrap.as_ref().map_or(flags.raw || is_yaml, |value| value != b"false");
        if !unwraps || (if is_yaml { result.kind() } else { result.resolved().kind() }) != Kind::Scalar {
            text += &self.output.write(result, &self.evaluator.dialects, self.evaluator.layout)?;
        } else if text.is_empty() || !result.text().is_empty() || result.get().header.is_empty() {
            text.extend([&result.text(), "\n"]);
        }
        if flags.nul_output && text.ends_with('\n') {
            text.replace_range(text.len() - 1.., "\0");
        }
        Ok(text)
    }
}
