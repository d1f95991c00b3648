//! `_frame_verbs`: factorising, sorting, groups, joins and windows. `python/_frame_verbs.pyi` has the types.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_frame_verbs")]
mod module {
    use heimdall_arrays::{Error, Result};
    use heimdall_frames::groups::{Between, Groups, Pick};
    use heimdall_frames::sort::{self, Ranking, Ties};
    use heimdall_frames::window::{Decay, Statistic, Windows};
    use heimdall_numpy::bridge::OrRaise;
    use rustpython_vm::builtins::PyStrRef;
    use rustpython_vm::function::ArgIntoFloat;
    use rustpython_vm::{PyResult, VirtualMachine};

    use crate::columns::{Flags, Floats, Ints, Key, bytes_of, choice, two_vectors, vector};

    const BETWEEN: [(&str, Between); 5] = [
        ("linear", Between::Linear),
        ("lower", Between::Lower),
        ("higher", Between::Higher),
        ("nearest", Between::Nearest),
        ("midpoint", Between::Midpoint),
    ];
    const PICKS: [(&str, Pick); 4] =
        [("first", Pick::First), ("last", Pick::Last), ("min", Pick::Min), ("max", Pick::Max)];

    fn grouped<T>(codes: &Ints, count: usize, work: impl FnOnce(Groups<'_>) -> Result<T>) -> Result<T> {
        work(Groups::new(&codes.0.read(), count)?)
    }

    /// The code of each row, and the first row of each code.
    #[pyfunction]
    fn factorize(key: Key, sorts: bool, vm: &VirtualMachine) -> PyResult {
        let found = key.factorize().and_then(|found| {
            if !sorts {
                return Ok(found);
            }
            let ordinals = key.take(&found.firsts)?.ordinals()?;
            let keys = [sort::Key { ordinals: &ordinals.read(), is_ascending: true }];
            let order = sort::order(&keys, found.firsts.len(), false)?;
            found.renumber(&order)
        });
        two_vectors(found.map(|found| (found.codes, found.firsts)), vm)
    }

    #[pyfunction]
    fn order(
        keys: Vec<Key>,
        ascending: Vec<bool>,
        length: usize,
        missing_first: bool,
        vm: &VirtualMachine,
    ) -> PyResult {
        let ordinals: Vec<_> = keys.into_iter().map(Key::ordinals).collect::<Result<_>>().or_raise(vm)?;
        let ordinals: Vec<_> = ordinals.iter().map(|ordinals| ordinals.read()).collect();
        let key = |(ordinals, is_ascending)| sort::Key { ordinals, is_ascending };
        let keys: Vec<_> = ordinals.iter().map(|ordinals| &**ordinals).zip(ascending).map(key).collect();
        vector(sort::order(&keys, length, missing_first), vm)
    }

    /// Integers that are ordered as the values are, with the least one for a missing value.
    #[pyfunction]
    fn ordinals(key: Key, vm: &VirtualMachine) -> PyResult {
        vector(key.ordinals().and_then(|all| heimdall_arrays::guard::collect(all.read().iter().copied())), vm)
    }

    #[pyfunction]
    fn rank(
        key: Key,
        groups: Ints,
        ties: PyStrRef,
        is_ascending: bool,
        missing: PyStrRef,
        as_fraction: bool,
        vm: &VirtualMachine,
    ) -> PyResult {
        let all = [
            ("average", Ties::Average),
            ("min", Ties::Min),
            ("max", Ties::Max),
            ("first", Ties::First),
            ("dense", Ties::Dense),
        ];
        let missing_first = choice(&missing, &[("keep", None), ("top", Some(true)), ("bottom", Some(false))], vm)?;
        let ranking = Ranking { ties: choice(&ties, &all, vm)?, missing_first, as_fraction };
        let ordinals = key.ordinals().or_raise(vm)?;
        vector(sort::rank(sort::Key { ordinals: &ordinals.read(), is_ascending }, &groups.0.read(), ranking), vm)
    }

    /// The rows of each group, less any that are flagged.
    #[pyfunction]
    fn sizes(codes: Ints, count: usize, skipped: Option<Flags>, vm: &VirtualMachine) -> PyResult {
        let work = |groups: Groups<'_>| {
            skipped.map_or_else(|| groups.sizes(), |flags| groups.count_unflagged(&flags.0.read()))
        };
        vector(grouped(&codes, count, work), vm)
    }

    /// `parameter` is the `ddof` of a variance, or the share of a quantile, whose `name` is its interpolation.
    #[pyfunction]
    fn fold_floats(
        codes: Ints,
        count: usize,
        name: PyStrRef,
        values: Floats,
        parameter: ArgIntoFloat,
        vm: &VirtualMachine,
    ) -> PyResult {
        let (values, parameter) = (values.0.read(), parameter.into_float());
        let between = BETWEEN.iter().find(|(known, _)| known.as_bytes() == bytes_of(&name));
        let work = |groups: Groups<'_>| match (bytes_of(&name), between) {
            (_, Some(&(_, between))) => groups.quantile(&values, parameter, between),
            (b"sum", _) => groups.sum(&values),
            (b"mean", _) => groups.mean(&values),
            (b"prod", _) => groups.product(&values),
            (b"var", _) => groups.variance(&values, parameter),
            (b"cumsum", _) => groups.running_sum(&values),
            (b"cumprod", _) => groups.running_product(&values),
            _ => Err(Error::Unsupported),
        };
        vector(grouped(&codes, count, work), vm)
    }

    #[pyfunction]
    fn fold_ints(codes: Ints, count: usize, name: PyStrRef, values: Ints, vm: &VirtualMachine) -> PyResult {
        let values = values.0.read();
        let work = |groups: Groups<'_>| match bytes_of(&name) {
            b"sum" => groups.fold_integers(&values, 0, i64::wrapping_add),
            b"prod" => groups.fold_integers(&values, 1, i64::wrapping_mul),
            b"cumsum" => groups.scan_integers(&values, 0, i64::wrapping_add),
            b"cumprod" => groups.scan_integers(&values, 1, i64::wrapping_mul),
            _ => Err(Error::Unsupported),
        };
        vector(grouped(&codes, count, work), vm)
    }

    #[pyfunction]
    fn pick(codes: Ints, count: usize, name: PyStrRef, key: Key, is_running: bool, vm: &VirtualMachine) -> PyResult {
        let (pick, ordinals) = (choice(&name, &PICKS, vm)?, key.ordinals().or_raise(vm)?);
        let ordinals = ordinals.read();
        let work = |groups: Groups<'_>| {
            if is_running { groups.running_pick(&ordinals, pick) } else { groups.pick(&ordinals, pick) }
        };
        vector(grouped(&codes, count, work), vm)
    }

    #[pyfunction]
    fn last_present(codes: Ints, count: usize, missing: Flags, limit: Option<usize>, vm: &VirtualMachine) -> PyResult {
        vector(grouped(&codes, count, |groups| groups.last_present(&missing.0.read(), limit.unwrap_or(usize::MAX))), vm)
    }

    #[pyfunction]
    fn places(codes: Ints, count: usize, vm: &VirtualMachine) -> PyResult {
        vector(grouped(&codes, count, |groups| groups.places()), vm)
    }

    #[pyfunction]
    fn arrange(codes: Ints, count: usize, vm: &VirtualMachine) -> PyResult {
        two_vectors(grouped(&codes, count, |groups| groups.arrange()), vm)
    }

    #[pyfunction]
    fn shift(codes: Ints, count: usize, periods: i64, vm: &VirtualMachine) -> PyResult {
        vector(grouped(&codes, count, |groups| groups.shift(periods)), vm)
    }

    #[pyfunction]
    fn join(left: Ints, right: Ints, count: usize, keeps_unmatched: bool, vm: &VirtualMachine) -> PyResult {
        two_vectors(heimdall_frames::join::pairs(&left.0.read(), &right.0.read(), count, keeps_unmatched), vm)
    }

    /// `name` and `parameter` are as in `fold_floats`.
    #[pyfunction]
    fn roll(
        values: Floats,
        starts: Ints,
        ends: Ints,
        min_count: usize,
        name: PyStrRef,
        parameter: ArgIntoFloat,
        vm: &VirtualMachine,
    ) -> PyResult {
        let statistic = match bytes_of(&name) {
            b"sum" => Statistic::Sum,
            b"mean" => Statistic::Mean,
            b"min" => Statistic::Min,
            b"max" => Statistic::Max,
            b"var" => Statistic::Variance { ddof: parameter.into_float() },
            _ => Statistic::Quantile { share: parameter.into_float(), between: choice(&name, &BETWEEN, vm)? },
        };
        let windows = Windows { starts: &starts.0.read(), ends: &ends.0.read(), min_count };
        vector(windows.apply(&values.0.read(), statistic), vm)
    }

    /// The mean, or with `other` the covariance. `switches` are `adjust`, `ignore_na` and `bias`.
    #[pyfunction]
    fn decay(
        values: Floats,
        other: Option<Floats>,
        alpha: ArgIntoFloat,
        switches: Vec<bool>,
        min_count: usize,
        steps: Option<Floats>,
        vm: &VirtualMachine,
    ) -> PyResult {
        let [adjusts, ignores_missing, is_biased] = switches[..] else {
            return Err(vm.new_type_error("expected three switches"));
        };
        let steps = steps.as_ref().map(|steps| steps.0.read());
        let decay = Decay { alpha: alpha.into_float(), adjusts, ignores_missing, min_count, steps: steps.as_deref() };
        let values = values.0.read();
        vector(
            other.map_or_else(|| decay.mean(&values), |other| decay.covariance(&values, &other.0.read(), is_biased)),
            vm,
        )
    }
}
