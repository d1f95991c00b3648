//! The built-in `matplotlib`: its Python source, which is in the folder `python`, and the native module under it.

mod numbers;
mod scene;

use heimdall_plots::{Cancelled, Error};
use heimdall_python::{Extension, Process, PythonHalf};
use rustpython_vm::builtins::PyBaseExceptionRef;
use rustpython_vm::{PyResult, VirtualMachine, py_freeze};

/// The library, for the catalogue.
pub static EXTENSION: Extension = Extension {
    name: "matplotlib",
    version: "3.11.0",
    native_modules: &[module::module_def],
    python: PythonHalf::new(py_freeze!(dir = "../python"), heimdall_python::folder!()),
    hides_frames: false,
};

/// Raises `MemoryError` unless that many more bytes fit within the limit.
fn reserve(bytes: f64, vm: &VirtualMachine) -> PyResult<()> {
    // Looking up the limit is not worth it for each small column.
    if bytes < 1e6 || bytes <= Process::of(vm)?.memory_left() as f64 {
        return Ok(());
    }
    Err(vm.new_memory_error(format!("the chart needs {:.0} MB, which is past the memory limit", bytes / 1e6)))
}

/// Does long work, which an interrupt ends.
fn stoppable(vm: &VirtualMachine, work: impl Fn(Cancelled) -> Result<Vec<u8>, Error>) -> PyResult<Vec<u8>> {
    let done = Process::of(vm)?.blocking(vm, |cancel| match work(&|| cancel.is_cancelled()) {
        Err(Error::Cancelled) => Err(std::io::ErrorKind::Interrupted.into()),
        done => Ok(done),
    })?;
    done.unwrap_or(Err(Error::Cancelled)).map_err(|error| failure(&error, vm))
}

fn failure(error: &Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
    if error.is_too_large() { vm.new_memory_error(error.to_string()) } else { vm.new_value_error(error.to_string()) }
}

/// `python/_heimdall_plots.pyi` has the types. A column comes back as the bytes of its doubles.
#[rustpython_vm::pymodule(name = "_heimdall_plots")]
mod module {
    use heimdall_plots::series::{self, Scale};
    use heimdall_plots::{Area, Format, Scene, colors, contour, pictures, text};
    use rustpython_vm::builtins::{PyBytesRef, PyStrRef};
    use rustpython_vm::function::ArgIntoFloat as Float;
    use rustpython_vm::pyclass;
    use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

    use super::numbers::{Column, Table, packed};
    use super::{failure, scene, stoppable};
    use heimdall_python::Process;

    #[pyfunction]
    fn reserve(bytes: Float, vm: &VirtualMachine) -> PyResult<()> {
        super::reserve(bytes.into(), vm)
    }

    #[pyfunction]
    fn read(source: PyObjectRef, vm: &VirtualMachine) -> PyResult<(Vec<u8>, PyObjectRef)> {
        let Table { values, shape } = Table::read(&source, vm)?;
        Ok((packed(values), vm.ctx.new_tuple(shape.into_iter().map(|side| vm.new_pyobj(side)).collect()).into()))
    }

    #[pyfunction]
    fn ramp(count: usize, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        super::reserve(count as f64 * 16.0, vm)?;
        Ok(packed((0..count).map(|index| index as f64)))
    }

    /// `scale` starts with one of the codes that `matplotlib._data` names, and is empty for a linear one.
    #[pyfunction]
    fn project(values: Column, scale: Column, factor: Float, offset: Float) -> Vec<u8> {
        let scale = match scale.0[..] {
            [1.0] => Scale::Log,
            [2.0] => Scale::MaskedLog,
            [3.0, threshold, width] => Scale::SymmetricLog { threshold, width },
            [4.0, exponent] => Scale::Power(exponent),
            _ => Scale::Linear,
        };
        let (factor, offset) = (f64::from(factor), f64::from(offset));
        packed(values.0.iter().map(|&value| scale.apply(value) * factor + offset))
    }

    #[pyfunction]
    fn add(first: Column, second: Column, factor: Float) -> Vec<u8> {
        let factor = f64::from(factor);
        packed(first.0.iter().zip(second.0).map(|(first, second)| first + second * factor))
    }

    #[pyfunction]
    fn polar(angles: Column, radii: Column) -> (Vec<u8>, Vec<u8>) {
        let (xs, ys): (Vec<_>, Vec<_>) =
            angles.0.into_iter().zip(radii.0).map(|(angle, radius)| series::from_polar(angle, radius)).unzip();
        (packed(xs), packed(ys))
    }

    #[pyfunction]
    fn interpolate(values: Column, from: Column, to: Column) -> Vec<u8> {
        packed(values.0.iter().map(|&value| series::interpolate(value, &from.0, &to.0)))
    }

    #[pyfunction]
    fn bounds(values: Column, partners: Column) -> Option<(f64, f64, f64)> {
        series::bounds(&values.0, &partners.0)
    }

    #[pyfunction]
    fn finite(Column(values): Column) -> Vec<u8> {
        packed(values.into_iter().filter(|value| value.is_finite()))
    }

    #[pyfunction]
    fn interleave(columns: Vec<Column>) -> Vec<u8> {
        packed(series::interleave(&columns.iter().map(|column| &column.0[..]).collect::<Vec<_>>()))
    }

    #[pyfunction]
    fn sort(Column(mut values): Column) -> Vec<u8> {
        values.sort_unstable_by(f64::total_cmp);
        packed(values)
    }

    #[pyfunction]
    fn moments(Column(values): Column) -> (f64, f64) {
        series::moments(&values)
    }

    #[pyfunction]
    fn density(values: Column, bandwidth: Float, at: Float) -> f64 {
        series::density(&values.0, bandwidth.into(), at.into())
    }

    #[pyfunction]
    fn histogram(values: Vec<Column>, edges: Vec<Column>, weights: Column, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        super::reserve(edges.iter().map(|edges| edges.0.len() as f64).product::<f64>() * 16.0, vm)?;
        let dimensions: Vec<_> = values.into_iter().zip(edges).map(|(values, edges)| (values.0, edges.0)).collect();
        Ok(packed(series::histogram(&dimensions, &weights.0)))
    }

    #[pyfunction]
    fn band(along: Column, first: Column, second: Column) -> (Vec<u8>, Vec<u8>) {
        let (along, across) = series::band(&along.0, &first.0, &second.0);
        (packed(along), packed(across))
    }

    #[pyfunction]
    fn contour(xs: Column, ys: Column, heights: Column, columns: usize, levels: Column) -> (Vec<u8>, Vec<u8>) {
        let points = xs.0.into_iter().zip(ys.0).zip(heights.0).map(|((x, y), height)| [x, y, height]).collect();
        let grid = contour::Grid { points, columns };
        let (xs, ys) = match levels.0[..] {
            [level] => grid.lines(level),
            [low, high] => grid.band(low, high),
            _ => Default::default(),
        };
        (packed(xs), packed(ys))
    }

    #[pyfunction]
    fn color_stops(name: PyStrRef) -> Option<Vec<u8>> {
        colors::stops(name.to_str()?).map(Vec::into_flattened)
    }

    #[pyfunction]
    fn look_up(values: Column, table: PyBytesRef) -> Vec<u8> {
        colors::look_up(&values.0, table.as_bytes().as_chunks().0).into_flattened()
    }

    #[pyfunction]
    fn pack_colors(values: Column, channels: usize, full: Float, alpha: Float) -> Vec<u8> {
        colors::pack(&values.0, channels, full.into(), alpha.into()).into_flattened()
    }

    #[pyattr]
    #[pyclass(name = "FontFile")]
    #[derive(Debug, rustpython_vm::PyPayload)]
    struct FontFile(text::FontFile);

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl FontFile {}

    type Fonts = Vec<rustpython_vm::PyRef<FontFile>>;

    fn files(fonts: &Fonts) -> Vec<text::FontFile> {
        fonts.iter().map(|font| font.0.clone()).collect()
    }

    /// The font, and the name of its family.
    #[pyfunction]
    fn load_font(data: rustpython_vm::builtins::PyBytesRef, vm: &VirtualMachine) -> PyResult<(FontFile, String)> {
        super::reserve(data.as_bytes().len() as f64, vm)?;
        let font = text::FontFile::parse(data.as_bytes());
        let font = font.ok_or_else(|| vm.new_runtime_error("Can not load face (unknown file format)"))?;
        Ok((FontFile(font.clone()), font.family))
    }

    #[pyfunction]
    fn measure(
        line: PyStrRef,
        font: PyObjectRef,
        fonts: Fonts,
        vm: &VirtualMachine,
    ) -> PyResult<(f64, f64, f64, Option<String>)> {
        let (line, font) = (scene::text(line.as_ref(), vm)?, scene::font(&font, vm)?);
        let line = text::with_fonts(&files(&fonts), || text::lay_out(&line, font));
        Ok((line.width.into(), line.ascent.into(), line.descent.into(), line.lacking))
    }

    /// The three corners of each Delaunay triangle, anticlockwise.
    #[pyfunction]
    fn triangulate(xs: Column, ys: Column, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        super::reserve(xs.0.len() as f64 * 400.0, vm)?;
        let points: Vec<_> = xs.0.iter().zip(&ys.0).map(|(&x, &y)| delaunator::Point { x, y }).collect();
        Ok(delaunator::triangulate(&points).triangles.into_iter().rev().map(|corner| vm.new_pyobj(corner)).collect())
    }

    #[pyfunction]
    fn least_crowded(items: Vec<PyObjectRef>, areas: Column, vm: &VirtualMachine) -> PyResult<usize> {
        let areas = areas.0.as_chunks().0.iter().map(|&[left, bottom, right, top]| Area { left, bottom, right, top });
        Ok(heimdall_plots::least_crowded(&scene::items(&items, vm)?, areas))
    }

    #[pyfunction]
    fn render(
        items: Vec<PyObjectRef>,
        view: Column,
        dpi: Float,
        format: PyStrRef,
        quality: u8,
        fonts: Fonts,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<u8>> {
        let format = match format.to_str() {
            Some("svg") => Format::Svg,
            Some("jpeg") => Format::Jpeg { quality },
            Some("rgba") => Format::Rgba,
            _ => Format::Png,
        };
        let (scene, fonts) = (scene_of(&items, &view, dpi.into(), vm)?, files(&fonts));
        stoppable(vm, |cancelled| text::with_fonts(&fonts, || scene.render(format, cancelled)))
    }

    /// The three lists have an entry for each page.
    #[pyfunction]
    fn render_pdf(
        items: Vec<Vec<PyObjectRef>>,
        views: Vec<Column>,
        dpis: Column,
        fonts: Fonts,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<u8>> {
        let pages = items.iter().zip(&views).zip(dpis.0).map(|((items, view), dpi)| scene_of(items, view, dpi, vm));
        let (pages, fonts) = (pages.collect::<PyResult<Vec<_>>>()?, files(&fonts));
        stoppable(vm, |cancelled| text::with_fonts(&fonts, || heimdall_plots::pdf::write(&pages, cancelled)))
    }

    fn scene_of(items: &[PyObjectRef], view: &Column, dpi: f64, vm: &VirtualMachine) -> PyResult<Scene> {
        /// The canvas, an image on it, two masks and the file.
        const BYTES_PER_PIXEL: f64 = 14.0;
        let [left, bottom, right, top] = view.0[..] else { return Err(vm.new_value_error("a view has four sides")) };
        super::reserve((right - left) * (top - bottom) * BYTES_PER_PIXEL, vm)?;
        Ok(Scene { view: Area { left, bottom, right, top }, dpi, items: scene::items(items, vm)? })
    }

    #[pyfunction]
    fn animate(frames: Vec<PyBytesRef>, milliseconds: u32, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        let frames: Vec<_> = frames.iter().map(|frame| frame.as_bytes()).collect();
        stoppable(vm, |cancelled| pictures::animate(&frames, milliseconds, cancelled))
    }

    #[pyfunction]
    fn decode(file: PyBytesRef, vm: &VirtualMachine) -> PyResult<(u32, u32, u8, Vec<u8>)> {
        // The pixels are copied twice on their way out.
        let memory = Process::of(vm)?.memory_left() as u64 / 3;
        vm.allow_threads(|| pictures::decode(file.as_bytes(), memory)).map_err(|error| failure(&error, vm))
    }
}
