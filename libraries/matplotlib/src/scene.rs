//! Reading the tuples of `matplotlib._painter` as the items of a scene.

use heimdall_plots::text::{Family, Font};
use heimdall_plots::{Item, Label, Markers, Mesh, Outline, Rgba, Style};
use rustpython_vm::builtins::{PyBytes, PyStr, PyTuple};
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::numbers::Table;

/// In bytes. No line of text this long could be read.
const MAX_LINE_BYTES: usize = 20_000;

pub fn items(sources: &[PyObjectRef], vm: &VirtualMachine) -> PyResult<Vec<Item>> {
    sources.iter().map(|source| Fields::of(source, vm)?.item()).collect()
}

pub fn font(source: &PyObject, vm: &VirtualMachine) -> PyResult<Font> {
    let mut fields = Fields::of(source, vm)?;
    let size = fields.number()? as f32;
    let (bold, italic) = (fields.flag()?, fields.flag()?);
    let family = match fields.number()? as usize {
        0 => Family::Sans,
        1 => Family::Mono,
        number => Family::Added(number - 2),
    };
    Ok(Font { size, bold, italic, family, maths: fields.flag()? })
}

pub fn text(source: &PyObject, vm: &VirtualMachine) -> PyResult<String> {
    let text = source.try_downcast_ref::<PyStr>(vm)?.to_string_lossy();
    if text.len() > MAX_LINE_BYTES {
        return Err(vm.new_value_error(format!("a line of text in a chart may have at most {MAX_LINE_BYTES} bytes")));
    }
    Ok(text.into_owned())
}

struct Fields<'a> {
    rest: &'a [PyObjectRef],
    vm: &'a VirtualMachine,
}

impl<'a> Fields<'a> {
    fn of(source: &'a PyObject, vm: &'a VirtualMachine) -> PyResult<Self> {
        Ok(Self { rest: source.try_downcast_ref::<PyTuple>(vm)?.as_slice(), vm })
    }

    fn next(&mut self) -> PyResult<&'a PyObject> {
        Ok(self.rest.split_off_first().ok_or_else(|| self.vm.new_value_error("an item of the scene is too short"))?)
    }

    fn number(&mut self) -> PyResult<f64> {
        Ok(self.next()?.try_float(self.vm)?.to_f64())
    }

    fn flag(&mut self) -> PyResult<bool> {
        self.next()?.to_owned().try_to_bool(self.vm)
    }

    fn text(&mut self) -> PyResult<String> {
        text(self.next()?, self.vm)
    }

    fn column(&mut self) -> PyResult<Vec<f64>> {
        Ok(Table::read(self.next()?, self.vm)?.values)
    }

    fn bytes(&mut self) -> PyResult<&'a [u8]> {
        Ok(self.next()?.try_downcast_ref::<PyBytes>(self.vm)?.as_bytes())
    }

    fn colors(&mut self) -> PyResult<Vec<Rgba>> {
        Ok(self.bytes()?.as_chunks().0.to_vec())
    }

    fn color(&mut self) -> PyResult<Rgba> {
        Ok(self.bytes()?.first_chunk().copied().unwrap_or_default())
    }

    fn outline(&mut self) -> PyResult<Outline> {
        Ok(Outline { xs: self.column()?, ys: self.column()?, codes: self.bytes()?.into(), closed: self.flag()? })
    }

    fn style(&mut self) -> PyResult<Style> {
        let style = Style {
            fill: self.color()?,
            edge: self.color()?,
            width: self.number()? as f32,
            dashes: self.column()?.into_iter().map(|length| length as f32).collect(),
            dash_offset: self.number()? as f32,
            hatch: Some((self.text()?, self.color()?)).filter(|(pattern, _)| !pattern.is_empty()),
            crisp: self.flag()?,
            ..Style::default()
        };
        Ok(style.with_ends(&self.text()?, &self.text()?))
    }

    fn item(&mut self) -> PyResult<Item> {
        Ok(match self.text()?.as_str() {
            "unclip" => Item::Clip(None),
            "clip" => Item::Clip(Some(self.outline()?)),
            "shape" => Item::Shape(self.outline()?, self.style()?),
            "markers" => Item::Markers(Markers {
                shape: self.outline()?,
                xs: self.column()?,
                ys: self.column()?,
                sizes: self.column()?,
                fills: self.colors()?,
                edges: self.colors()?,
                widths: self.column()?,
            }),
            "label" => Item::Label(Label {
                x: self.number()?,
                y: self.number()?,
                angle: self.number()? as f32,
                text: self.text()?,
                font: font(self.next()?, self.vm)?,
                color: self.color()?,
            }),
            "mesh" => {
                Item::Mesh(Mesh { xs: self.column()?, ys: self.column()?, cells: self.colors()?, smooth: self.flag()? })
            }
            kind => return Err(self.vm.new_value_error(format!("a scene has no item called {kind}"))),
        })
    }
}
