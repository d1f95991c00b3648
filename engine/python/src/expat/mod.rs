//! The `pyexpat` module, on heimdall-xml.

mod delivery;
mod handlers;
mod parser;

pub(crate) use module::module_def;

#[rustpython_vm::pymodule(name = "pyexpat")]
mod module {
    use std::sync::OnceLock;

    use heimdall_xml::{Error, ErrorKind, Limit, Namespaces, Parser, ParticleKind, Quantifier};
    use rustpython_stdlib::heimdall::xml::EXPAT_VERSION;
    use rustpython_vm::builtins::{PyBaseExceptionRef, PyDict, PyModule, PyStr, PyTypeRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::{OptionalArg, OptionalOption};
    use rustpython_vm::{AsObject, FromArgs, Py, PyObjectRef, PyRef, PyResult, VirtualMachine};

    use super::parser::XmlParser;

    const MODEL: [(&str, u8); 10] = [
        ("XML_CTYPE_EMPTY", ParticleKind::Empty as u8),
        ("XML_CTYPE_ANY", ParticleKind::Any as u8),
        ("XML_CTYPE_MIXED", ParticleKind::Mixed as u8),
        ("XML_CTYPE_NAME", ParticleKind::Name as u8),
        ("XML_CTYPE_CHOICE", ParticleKind::Choice as u8),
        ("XML_CTYPE_SEQ", ParticleKind::Sequence as u8),
        ("XML_CQUANT_NONE", Quantifier::Once as u8),
        ("XML_CQUANT_OPT", Quantifier::Optional as u8),
        ("XML_CQUANT_REP", Quantifier::Any as u8),
        ("XML_CQUANT_PLUS", Quantifier::Several as u8),
    ];
    const FEATURES: [(&str, u64); 9] = [
        ("sizeof(XML_Char)", 1),
        ("sizeof(XML_LChar)", 1),
        ("XML_DTD", 0),
        ("XML_NS", 0),
        ("XML_BLAP_MAX_AMP", Limit::EXPANSION.factor as u64),
        ("XML_BLAP_ACT_THRES", Limit::EXPANSION.threshold),
        ("XML_GE", 0),
        ("XML_AT_MAX_AMP", Limit::MEMORY.factor as u64),
        ("XML_AT_ACT_THRES", Limit::MEMORY.threshold),
    ];

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        let (major, minor, patch) = EXPAT_VERSION;
        let values = [
            ("EXPAT_VERSION", vm.new_pyobj(format!("expat_{major}.{minor}.{patch}"))),
            ("version_info", vm.new_pyobj(EXPAT_VERSION)),
            ("native_encoding", vm.new_pyobj("UTF-8")),
            ("features", vm.new_pyobj(FEATURES.map(|feature| vm.new_pyobj(feature)).to_vec())),
            ("XML_PARAM_ENTITY_PARSING_NEVER", vm.new_pyobj(0)),
            ("XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE", vm.new_pyobj(1)),
            ("XML_PARAM_ENTITY_PARSING_ALWAYS", vm.new_pyobj(2)),
            ("XMLParserType", XmlParser::make_static_type().into()),
            ("ExpatError", error_class(vm).into()),
            ("error", error_class(vm).into()),
        ];
        values.into_iter().try_for_each(|(name, value)| module.set_attr(name, value, vm))?;

        let model = submodule(module, "model", vm)?;
        MODEL.into_iter().try_for_each(|(name, number)| model.set_attr(name, vm.new_pyobj(number), vm))?;

        let (errors, codes, messages) = (submodule(module, "errors", vm)?, vm.ctx.new_dict(), vm.ctx.new_dict());
        for kind in ErrorKind::ALL {
            let (code, message) = (vm.new_pyobj(kind.code()), vm.new_pyobj(kind.message()));
            codes.set_item(&*message, code.clone(), vm)?;
            messages.set_item(&*code, message.clone(), vm)?;
            errors.set_attr(kind.name(), message, vm)?;
        }
        errors.set_attr("codes", codes, vm)?;
        errors.set_attr("messages", messages, vm)
    }

    fn submodule(parent: &Py<PyModule>, name: &'static str, vm: &VirtualMachine) -> PyResult<PyRef<PyModule>> {
        let full_name = format!("pyexpat.{name}");
        let module = vm.new_module(&full_name, vm.ctx.new_dict(), None);
        vm.sys_module.get_attr("modules", vm)?.set_item(&full_name, module.clone().into(), vm)?;
        parent.set_attr(name, module.clone(), vm).map(|()| module)
    }

    fn error_class(vm: &VirtualMachine) -> PyTypeRef {
        static CLASS: OnceLock<PyTypeRef> = OnceLock::new();
        CLASS
            .get_or_init(|| {
                rustpython_vm::heimdall::sharing::shared(vm.ctx.new_exception_type(
                    "xml.parsers.expat",
                    "ExpatError",
                    None,
                ))
            })
            .clone()
    }

    pub(super) fn expat_error(message: String, error: Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
        let exception = vm.new_exception_msg(error_class(vm), message.into());
        let details = [("code", error.kind.code()), ("lineno", error.position.line), ("offset", error.position.column)];
        let set =
            |(name, number): (&'static str, usize)| exception.as_object().set_attr(name, vm.new_pyobj(number), vm);
        details.into_iter().try_for_each(set).err().unwrap_or(exception)
    }

    /// Returns the message for an error's code.
    #[pyfunction(name = "ErrorString")]
    fn error_string(code: isize) -> Option<&'static str> {
        ErrorKind::ALL.iter().find(|kind| kind.code() as isize == code).map(|kind| kind.message())
    }

    #[derive(FromArgs)]
    struct Arguments {
        #[pyarg(any, optional)]
        encoding: OptionalOption<PyObjectRef>,
        #[pyarg(any, optional)]
        namespace_separator: OptionalOption<PyObjectRef>,
        #[pyarg(any, optional)]
        intern: OptionalArg<PyObjectRef>,
    }

    fn optional_text(name: &str, value: OptionalOption<PyObjectRef>, vm: &VirtualMachine) -> PyResult<Option<String>> {
        let Some(value) = value.flatten() else { return Ok(None) };
        let text = value.downcast_ref::<PyStr>().ok_or_else(|| {
            vm.new_type_error(format!(
                "ParserCreate() argument '{name}' must be str or None, not {}",
                value.class().name()
            ))
        })?;
        Ok(Some(text.try_as_utf8(vm)?.as_str().to_owned()))
    }

    /// Returns a new parser. With a separator it resolves namespaces, and puts that between a URI and a name.
    #[pyfunction(name = "ParserCreate")]
    fn create_parser(arguments: Arguments, vm: &VirtualMachine) -> PyResult<XmlParser> {
        let encoding = optional_text("encoding", arguments.encoding, vm)?;
        let separator = optional_text("namespace_separator", arguments.namespace_separator, vm)?;
        if separator.as_ref().is_some_and(|separator| separator.len() > 1) {
            return Err(vm.new_value_error("namespace_separator must be at most one character, omitted, or None"));
        }
        let intern = match arguments.intern {
            OptionalArg::Missing => Some(vm.ctx.new_dict()),
            OptionalArg::Present(none) if vm.is_none(&none) => None,
            OptionalArg::Present(given) => {
                Some(given.downcast::<PyDict>().map_err(|_| vm.new_type_error("intern must be a dictionary"))?)
            }
        };
        let namespaces = separator.as_ref().map(|separator| Namespaces { separator: separator.chars().next() });
        Ok(XmlParser::new(Parser::new(encoding.as_deref(), namespaces), separator.unwrap_or_default(), intern))
    }
}
