//! `_heimdall_sqlite`: the native half of `sqlite3`. `python/_heimdall_sqlite.pyi` has the types, and `_sqlite3.py` the rest.
//!
//! A statement runs with the GIL, since it may call the user's functions. Other threads get their turns when it polls.

mod values;

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_heimdall_sqlite")]
mod module {
    use std::fmt;
    use std::sync::Arc;
    use std::time::Duration;

    use heimdall_sqlite::{self as sqlite, Column, Error, Value, text};
    use parking_lot::{Mutex, ReentrantMutex};
    use rustpython_vm::builtins::{PyBytesRef, PyList, PyTuple, PyUtf8StrRef};
    use rustpython_vm::protocol::{PyIter, PyIterReturn};
    use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

    use super::values::{self, Interpreter, call_back, from_python, helper, is_basic, or_raise, to_python};

    #[pyattr]
    const VERSION: &str = sqlite::VERSION;

    #[pyfunction]
    fn is_complete(sql: PyUtf8StrRef) -> bool {
        text::is_complete(sql.as_str())
    }

    #[pyfunction]
    fn split(sql: PyUtf8StrRef, vm: &VirtualMachine) -> Vec<PyObjectRef> {
        text::statements(sql.as_str()).map(|(_, statement)| vm.ctx.new_str(statement).into()).collect()
    }

    #[pyfunction]
    fn open(name: PyBytesRef, allows_uri: bool, timeout: f64, vm: &VirtualMachine) -> PyResult<Database> {
        let host = Arc::new(Interpreter(vm.state.interpreter_id as u64));
        let connection = or_raise(sqlite::Connection::open(host, name.as_bytes(), allows_uri), vm)?;
        connection.set_timeout(Duration::try_from_secs_f64(timeout.min(2e6)).unwrap_or_default());
        Ok(Database { connection, turn: Arc::default() })
    }

    #[pyattr]
    #[pyclass(name = "Database")]
    #[derive(Clone, PyPayload)]
    struct Database {
        connection: Arc<sqlite::Connection>,
        /// Held by the thread that is using the connection.
        turn: Arc<ReentrantMutex<()>>,
    }

    impl fmt::Debug for Database {
        fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("Database")
        }
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Database {
        fn in_turn<T>(&self, vm: &VirtualMachine, action: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
            loop {
                if let Some(_turn) = self.turn.try_lock() {
                    return action();
                }
                vm.allow_threads(|| drop(self.turn.try_lock_for(Duration::from_millis(20))));
                vm.check_signals()?;
            }
        }

        fn with<T>(
            &self,
            vm: &VirtualMachine,
            action: impl FnOnce(&Arc<sqlite::Connection>) -> sqlite::Result<T>,
        ) -> PyResult<T> {
            self.in_turn(vm, || or_raise(action(&self.connection), vm))
        }

        #[pymethod]
        fn prepare(zelf: &Py<Self>, sql: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<Statement> {
            let statement = zelf.with(vm, |connection| sqlite::Statement::prepare(connection, sql.as_str()))?;
            let state = State { statement, has_row: false, described: None };
            Ok(Statement { database: Self::clone(zelf), state: Mutex::new(Some(state)) })
        }

        #[pymethod]
        fn actions(zelf: &Py<Self>, sql: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
            let actions = zelf.with(vm, |connection| connection.actions(sql.as_str()))?.into_iter();
            Ok(actions
                .map(|it| vm.new_tuple((it.kind, it.first, it.second, it.database, it.arguments)).into())
                .collect())
        }

        /// Asks an authorizer. Gives `None` if that raised.
        #[pymethod]
        fn ask(
            _zelf: &Py<Self>,
            callable: PyObjectRef,
            arguments: Vec<PyObjectRef>,
            vm: &VirtualMachine,
        ) -> PyResult<Option<PyObjectRef>> {
            match call_back(&callable, "", |vm| callable.call(arguments, vm)) {
                Err(error) if error.code == sqlite::Code::INTERRUPT => or_raise(Err(error), vm),
                answer => Ok(answer.ok()),
            }
        }

        #[pymethod]
        fn close(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
            zelf.with(vm, |connection| {
                connection.close();
                Ok(())
            })
        }

        #[pymethod]
        fn in_transaction(zelf: &Py<Self>) -> bool {
            zelf.connection.is_in_transaction()
        }

        #[pymethod]
        fn changes(zelf: &Py<Self>) -> i64 {
            zelf.connection.changes()
        }

        #[pymethod]
        fn total_changes(zelf: &Py<Self>) -> i64 {
            zelf.connection.total_changes()
        }

        #[pymethod]
        fn last_row_id(zelf: &Py<Self>) -> i64 {
            zelf.connection.last_row_id()
        }

        #[pymethod]
        fn interrupt(zelf: &Py<Self>) {
            zelf.connection.interrupt();
        }

        #[pymethod]
        fn define_function(
            zelf: &Py<Self>,
            name: PyUtf8StrRef,
            count: isize,
            callable: PyObjectRef,
            is_deterministic: bool,
            vm: &VirtualMachine,
        ) -> PyResult<()> {
            zelf.with(vm, |it| {
                it.define_function(name.as_str(), count.try_into().ok(), values::scalar(callable, is_deterministic))
            })
        }

        #[pymethod]
        fn define_aggregate(
            zelf: &Py<Self>,
            name: PyUtf8StrRef,
            count: isize,
            class: PyObjectRef,
            vm: &VirtualMachine,
        ) -> PyResult<()> {
            zelf.with(vm, |it| it.define_function(name.as_str(), count.try_into().ok(), values::aggregate(class)))
        }

        #[pymethod]
        fn define_collation(
            zelf: &Py<Self>,
            name: PyUtf8StrRef,
            callable: Option<PyObjectRef>,
            vm: &VirtualMachine,
        ) -> PyResult<()> {
            let collation = callable.map(|callable| -> sqlite::Collation {
                Arc::new(move |left, right| {
                    let compare = |vm: &VirtualMachine| callable.call((left, right), vm)?.try_into_value::<i8>(vm);
                    call_back(&callable, "", compare).unwrap_or(0).cmp(&0)
                })
            });
            zelf.with(vm, |it| it.define_collation(name.as_str(), collation))
        }

        #[pymethod]
        fn set_progress_handler(
            zelf: &Py<Self>,
            callable: Option<PyObjectRef>,
            interval: u64,
            vm: &VirtualMachine,
        ) -> PyResult<()> {
            let handler =
                callable.filter(|_| interval > 0).map(|callable| -> (u64, Arc<dyn Fn() -> bool + Send + Sync>) {
                    (
                        interval,
                        Arc::new(move || {
                            call_back(&callable, "", |vm| callable.call((), vm)?.is_true(vm)).unwrap_or(true)
                        }),
                    )
                });
            zelf.with(vm, |it| {
                it.set_progress_handler(handler);
                Ok(())
            })
        }

        #[pymethod]
        fn serialize(zelf: &Py<Self>, name: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
            zelf.with(vm, |it| it.serialize(name.as_str()))
        }

        #[pymethod]
        fn deserialize(zelf: &Py<Self>, name: PyUtf8StrRef, image: PyBytesRef, vm: &VirtualMachine) -> PyResult<()> {
            zelf.with(vm, |it| it.deserialize(name.as_str(), image.as_bytes()))
        }

        #[pymethod]
        fn restore(zelf: &Py<Self>, image: PyBytesRef, vm: &VirtualMachine) -> PyResult<()> {
            zelf.with(vm, |it| it.restore("main", image.as_bytes()))
        }
    }

    struct State {
        statement: sqlite::Statement,
        /// It stands on a row that has not been fetched.
        has_row: bool,
        /// The columns that Python was last told of.
        described: Option<Arc<[Column]>>,
    }

    #[pyattr]
    #[pyclass(name = "Statement")]
    #[derive(PyPayload)]
    struct Statement {
        database: Database,
        state: Mutex<Option<State>>,
    }

    impl fmt::Debug for Statement {
        fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("Statement")
        }
    }

    impl Drop for Statement {
        fn drop(&mut self) {
            // Ending a run touches the connection, so while another thread has that, it is left to that thread.
            if let Some(state) = self.state.get_mut().take() {
                match self.database.turn.try_lock() {
                    Some(_turn) => drop(state),
                    None => self.database.connection.drop_later(state.statement),
                }
            }
        }
    }

    /// Plain values in a tuple or a list go straight in. All else is sorted out by the Python half.
    fn bind(
        statement: &mut sqlite::Statement,
        parameters: &PyObject,
        adapts_all: bool,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let names = statement.parameters();
        let mut given =
            match (parameters.downcast_ref_if_exact::<PyTuple>(vm), parameters.downcast_ref_if_exact::<PyList>(vm)) {
                (Some(tuple), _) => Some(tuple.as_slice().to_vec()),
                (_, Some(list)) => Some(list.borrow_vec().to_vec()),
                _ => None,
            };
        given.take_if(|given| given.len() != names.len() || names.iter().any(Option::is_some));
        let given = match given {
            Some(given) => given,
            None => {
                let names =
                    names.iter().map(|name| name.as_deref().map_or(vm.ctx.none(), |name| vm.ctx.new_str(name).into()));
                helper("_in_order", vec![parameters.to_owned(), vm.ctx.new_list(names.collect()).into()], vm)?
                    .try_into_value(vm)?
            }
        };
        for (index, (slot, mut object)) in statement.bound().iter_mut().zip(given).enumerate() {
            if adapts_all || !is_basic(&object, vm) {
                object = helper("_adapted", vec![object], vm)?;
            }
            *slot = match from_python(&object, vm)? {
                Some(Value::Real(number)) if number.is_nan() => Value::Null,
                Some(value) => value,
                None => {
                    return helper("_refuse_parameter", vec![vm.ctx.new_int(index + 1).into(), object], vm).map(drop);
                }
            };
        }
        Ok(())
    }

    impl State {
        fn start(
            &mut self,
            parameters: &PyObject,
            adapts_all: bool,
            trace: Option<&PyObject>,
            vm: &VirtualMachine,
        ) -> PyResult<()> {
            self.has_row = false;
            or_raise(self.statement.reset(), vm)?;
            bind(&mut self.statement, parameters, adapts_all, vm)?;
            if let Some(trace) = trace {
                // What a tracer raises does not concern the statement.
                let _ = call_back(trace, "", |vm| trace.call((self.statement.expanded(),), vm));
            }
            self.step(vm)
        }

        fn step(&mut self, vm: &VirtualMachine) -> PyResult<()> {
            self.has_row = false;
            self.has_row = or_raise(self.statement.step(), vm)?;
            Ok(())
        }
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Statement {
        fn with<T>(&self, vm: &VirtualMachine, action: impl FnOnce(&mut State) -> PyResult<T>) -> PyResult<T> {
            self.database.in_turn(vm, || match self.state.try_lock().as_deref_mut() {
                Some(Some(state)) => action(state),
                _ => or_raise(Err(Error::new(sqlite::Code(21), "the statement is running already")), vm),
            })
        }

        #[pymethod]
        fn start(
            zelf: &Py<Self>,
            parameters: PyObjectRef,
            adapts_all: bool,
            trace: Option<PyObjectRef>,
            vm: &VirtualMachine,
        ) -> PyResult<(bool, Option<PyObjectRef>)> {
            zelf.with(vm, |state| {
                state.start(&parameters, adapts_all, trace.as_deref(), vm)?;
                let columns = state.statement.columns();
                if state.described.as_ref().is_some_and(|described| Arc::ptr_eq(described, columns)) {
                    return Ok((state.has_row, None));
                }
                let described = columns
                    .iter()
                    .map(|column| vm.new_tuple((column.name.clone(), column.declared_type.clone())).into());
                let described = vm.ctx.new_list(described.collect()).into();
                state.described = Some(columns.clone());
                Ok((state.has_row, Some(described)))
            })
        }

        /// Runs it for each set of parameters, and gives the number of rows that changed.
        #[pymethod]
        fn repeat(
            zelf: &Py<Self>,
            sets: PyIter,
            adapts_all: bool,
            trace: Option<PyObjectRef>,
            vm: &VirtualMachine,
        ) -> PyResult<i64> {
            let mut changes = 0;
            while let PyIterReturn::Return(parameters) = sets.next(vm)? {
                vm.check_signals()?;
                changes += zelf.with(vm, |state| {
                    state.start(&parameters, adapts_all, trace.as_deref(), vm)?;
                    while state.has_row {
                        state.step(vm)?;
                    }
                    Ok(zelf.database.connection.changes())
                })?;
            }
            Ok(changes)
        }

        /// As `repeat`, for sets that are known already, so that no code of the user's can look between two runs.
        #[pymethod]
        fn repeat_at_once(
            zelf: &Py<Self>,
            sets: Vec<PyObjectRef>,
            adapts_all: bool,
            vm: &VirtualMachine,
        ) -> PyResult<i64> {
            zelf.with(vm, |state| {
                state.has_row = false;
                or_raise(state.statement.reset(), vm)?;
                let mut batch = sqlite::Batch::new(&mut state.statement);
                let pushed = sets.iter().try_for_each(|parameters| {
                    vm.check_signals()?;
                    bind(batch.statement(), parameters, adapts_all, vm)?;
                    or_raise(batch.push(), vm)
                });
                // The rows before one that cannot be bound are inserted.
                let changes = or_raise(batch.finish(), vm)?;
                pushed.map(|()| changes)
            })
        }

        /// Gives at most so many rows, and whether there are more.
        #[pymethod]
        fn fetch(zelf: &Py<Self>, count: usize, vm: &VirtualMachine) -> PyResult<(PyObjectRef, bool)> {
            zelf.with(vm, |state| {
                let mut rows = Vec::new();
                while state.has_row && rows.len() < count {
                    rows.push(
                        vm.ctx.new_tuple(state.statement.row().map(|value| to_python(value, vm)).collect()).into(),
                    );
                    state.step(vm)?;
                }
                Ok((vm.ctx.new_list(rows).into(), state.has_row))
            })
        }

        #[pymethod]
        fn reset(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
            zelf.with(vm, |state| {
                state.has_row = false;
                or_raise(state.statement.reset(), vm)
            })
        }

        #[pymethod]
        fn is_read_only(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<bool> {
            zelf.with(vm, |state| Ok(state.statement.is_read_only()))
        }

        #[pymethod]
        fn parameter_count(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<usize> {
            zelf.with(vm, |state| Ok(state.statement.parameters().len()))
        }
    }
}
