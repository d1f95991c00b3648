//! A random stream, which `numpy.random` seeds and draws from.

use heimdall_arrays::Array;
use heimdall_arrays::random::{Bits, Stream};
use rustpython_vm::builtins::PyStrRef;
use rustpython_vm::common::lock::PyMutex as Mutex;
use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::array::tuple_of;
use super::convert::to_array;
use super::host::OrRaise;
use super::registry::Registry;

#[pyclass(module = "_numpy", name = "Stream")]
#[derive(Debug, PyPayload)]
pub(super) struct PyStream(Mutex<Stream>);

impl PyStream {
    pub fn new() -> Self {
        Self(Mutex::new(Stream { bits: Bits::twister(0), legacy: false, spare_normal: None }))
    }

    fn with(
        &self,
        legacy: bool,
        action: impl FnOnce(&mut Stream) -> heimdall_arrays::Result<Array>,
        vm: &VirtualMachine,
    ) -> PyResult {
        let outcome = {
            let mut stream = self.0.lock();
            stream.legacy = legacy;
            action(&mut stream)
        };
        Registry::of(vm)?.array(outcome.or_raise(vm)?, vm)
    }
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl PyStream {
    /// Seeds the stream, or restores what `state` gave.
    #[pymethod]
    fn reset(
        this: &Py<Self>,
        how: PyStrRef,
        words: Vec<u128>,
        spare_normal: Option<f64>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let short: Vec<u32> = words.iter().map(|&word| word as u32).collect();
        let bits = match (&*how.to_string_lossy(), &words[..], short.split_last_chunk::<624>()) {
            ("number", [_], _) => Bits::twister(short[0]),
            ("words", [_, ..], _) => Bits::twister_from_words(&short),
            ("pcg", &[seed, sequence], _) => Bits::pcg(seed, sequence),
            ("PCG64", &[state, increment, has_spare, spare], _) if increment % 2 == 1 => {
                Bits::Pcg64 { state, increment, spare: (has_spare != 0).then_some(spare as u32) }
            }
            ("MT19937", _, Some((&[position], key))) if key[1..] != [0; 623] => {
                Bits::Mt19937 { key: Box::new(*key), position: position as usize }
            }
            _ => return Err(vm.new_value_error("the state of the random generator is not valid")),
        };
        *this.0.lock() = Stream { bits, legacy: false, spare_normal };
        Ok(())
    }

    #[pymethod]
    fn state(this: &Py<Self>, vm: &VirtualMachine) -> (PyObjectRef, Option<f64>) {
        let stream = this.0.lock().clone();
        let words: Vec<u128> = match stream.bits {
            Bits::Mt19937 { key, position } => {
                [position as u32].iter().chain(key.iter()).map(|&word| word.into()).collect()
            }
            Bits::Pcg64 { state, increment, spare } => {
                vec![state, increment, spare.is_some().into(), spare.unwrap_or(0).into()]
            }
        };
        (tuple_of(&words, vm), stream.spare_normal)
    }

    #[pymethod]
    fn draw(
        this: &Py<Self>,
        legacy: bool,
        name: PyStrRef,
        parameters: Vec<PyObjectRef>,
        shape: Vec<usize>,
        vm: &VirtualMachine,
    ) -> PyResult {
        let parameters: Vec<_> = parameters.iter().map(|object| to_array(object, None, vm)).collect::<PyResult<_>>()?;
        this.with(legacy, |stream| stream.draw(&name.to_string_lossy(), &parameters, &shape), vm)
    }

    #[pymethod]
    fn integers(
        this: &Py<Self>,
        legacy: bool,
        most: PyObjectRef,
        width: u32,
        shape: Vec<usize>,
        vm: &VirtualMachine,
    ) -> PyResult {
        let most = to_array(&most, None, vm)?;
        this.with(legacy, |stream| stream.integers(most, width, &shape), vm)
    }

    #[pymethod]
    fn permutation(this: &Py<Self>, length: usize, vm: &VirtualMachine) -> PyResult {
        this.with(false, |stream| stream.permutation(length), vm)
    }

    #[pymethod]
    fn sample(this: &Py<Self>, population: usize, count: usize, shuffled: bool, vm: &VirtualMachine) -> PyResult {
        this.with(false, |stream| stream.sample(population, count, shuffled), vm)
    }
}
