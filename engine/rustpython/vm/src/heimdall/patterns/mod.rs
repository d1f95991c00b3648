//! The `_sre` module.

mod matched;
mod pattern;
mod scanner;
mod subject;
mod substitution;

pub(crate) use module::module_def;

#[pymodule(name = "_sre")]
mod module {
    use heimdall_regex::{ascii_lower, unicode_lower};

    use super::matched::Match;
    use super::pattern::{Compiled, Pattern};
    use super::scanner::{Matches, Scanner};
    use super::substitution::Template;
    use crate::builtins::{PyListRef, PyModule};
    use crate::class::PyClassImpl;
    use crate::{Py, PyObjectRef, PyResult, VirtualMachine};

    #[pyattr]
    const MAGIC: u32 = heimdall_regex::MAGIC;
    #[pyattr]
    const CODESIZE: usize = size_of::<u32>();
    #[pyattr]
    const MAXREPEAT: u32 = heimdall_regex::MAX_REPEAT;
    #[pyattr]
    const MAXGROUPS: i32 = i32::MAX / 2;

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        let _ = Pattern::make_static_type();
        let _ = Match::make_static_type();
        let _ = Scanner::make_static_type();
        let _ = Matches::make_static_type();
        let _ = Template::make_static_type();
        Ok(())
    }

    #[pyfunction]
    fn getcodesize() -> usize {
        CODESIZE
    }

    #[pyfunction]
    fn ascii_iscased(character: i32) -> bool {
        u8::try_from(character).is_ok_and(|byte| byte.is_ascii_alphabetic())
    }

    #[pyfunction]
    fn unicode_iscased(character: i32) -> bool {
        char::from_u32(character.cast_unsigned()).is_some_and(rustpython_unicode::case::is_cased)
    }

    #[pyfunction]
    fn ascii_tolower(character: i32) -> i32 {
        ascii_lower(character.cast_unsigned()).cast_signed()
    }

    #[pyfunction]
    fn unicode_tolower(character: i32) -> i32 {
        unicode_lower(character.cast_unsigned()).cast_signed()
    }

    #[pyfunction]
    fn compile(compiled: Compiled, vm: &VirtualMachine) -> PyResult<Pattern> {
        Pattern::new(compiled, vm)
    }

    #[pyfunction]
    fn template(_pattern: PyObjectRef, items: PyListRef, vm: &VirtualMachine) -> PyResult<Template> {
        let items = items.borrow_vec().to_vec();
        Template::new(&items, vm)
    }
}
