//! `toString`, and the names of classes.

use std::fmt::Write;

use super::{Context, Instance, Kind, Result, RustFn, Value, View, decimal, text};

/// Joins the `toString` of each operand.
pub const CONCAT: RustFn = RustFn(|cx, parts| {
    let mut out = String::with_capacity(parts.iter().map(|part| part.as_str().map_or(16, str::len)).sum());
    parts.iter().try_for_each(|part| part.show(cx, &mut out))?;
    Ok(out.into())
});

impl Value {
    /// `String.valueOf`.
    pub fn to_text(&self, cx: &mut Context) -> Result<String> {
        let mut out = String::new();
        self.show(cx, &mut out)?;
        Ok(out)
    }

    /// `String.valueOf` as a value. A small whole number needs no allocation.
    #[inline]
    pub fn to_string_value(&self, cx: &mut Context) -> Result<Value> {
        Ok(match self.view() {
            View::Int(_) | View::Long(_) => itoa::Buffer::new().format(self.bits as i64).into(),
            View::Char(unit) => (&*text::char_of(unit).encode_utf8(&mut [0; 4])).into(),
            _ => self.to_text(cx)?.into(),
        })
    }

    /// Appends `String.valueOf`.
    pub fn show(&self, cx: &mut Context, out: &mut String) -> Result<()> {
        match self.view() {
            View::Null => out.push_str("null"),
            View::Unit => out.push_str("()"),
            View::None => out.push_str("None"),
            View::Bool(truth) => out.push_str(if truth { "true" } else { "false" }),
            View::Char(unit) => out.push(text::char_of(unit)),
            View::Byte(_) | View::Short(_) | View::Int(_) | View::Long(_) => {
                out.push_str(itoa::Buffer::new().format(self.bits as i64));
            }
            View::Float(number) => decimal::write_float(out, number),
            View::Double(number) => decimal::write_double(out, number),
            View::Str(text) => out.push_str(text),
            View::Some(content) => show_product(cx, out, "Some", [content].into_iter())?,
            View::Instance(instance) => self.show_instance(cx, instance, out)?,
            View::Array(_) => self.show_identity(cx, out)?,
            View::Native(native) => {
                cx.poll()?;
                match native.show(cx)? {
                    Some(text) => out.push_str(&text),
                    None => self.show_identity(cx, out)?,
                }
            }
        }
        Ok(())
    }

    fn show_instance(&self, cx: &mut Context, instance: Instance, out: &mut String) -> Result<()> {
        let class = instance.class();
        match class.case_fields() {
            _ if class.method("toString", 1).is_some() => self.invoke(cx, "toString", [])?.show(cx, out),
            Some((case, _)) if case.singleton => {
                out.push_str(case.simple_name());
                Ok(())
            }
            Some((case, fields)) => {
                let name = if case.is_tuple() { "" } else { case.simple_name() };
                show_product(cx, out, name, fields.map(|index| instance.get(index)))
            }
            None => self.show_identity(cx, out),
        }
    }

    /// Appends what `Object.toString` gives.
    pub fn show_identity(&self, cx: &mut Context, out: &mut String) -> Result<()> {
        let _ = write!(out, "{}@{:x}", self.class_name(), self.hash_code(cx)?);
        Ok(())
    }

    /// `getClass.getName`.
    pub fn class_name(&self) -> String {
        match self.view() {
            View::Null => "null",
            View::Str(_) => "java.lang.String",
            View::None => "scala.None$",
            View::Some(_) => "scala.Some",
            View::Instance(instance) => instance.class().name,
            View::Native(native) => native.class_name(),
            View::Array(array) => match (array.kind(), array.get(0)) {
                (Kind::Bool, _) => "[Z",
                (Kind::Char, _) => "[C",
                (Kind::Byte, _) => "[B",
                (Kind::Short, _) => "[S",
                (Kind::Int, _) => "[I",
                (Kind::Long, _) => "[J",
                (Kind::Float, _) => "[F",
                (Kind::Double, _) => "[D",
                // Element types are erased, so the first element stands for them.
                (_, Some(first)) if first.as_array().is_some_and(|inner| inner.kind().is_primitive()) => {
                    return format!("[{}", first.class_name());
                }
                (_, Some(first)) if !first.is_null() && first.as_array().is_none() => {
                    return format!("[L{};", first.class_name());
                }
                _ => "[Ljava.lang.Object;",
            },
            _ => self.kind().class_name(),
        }
        .to_string()
    }
}

fn show_product(cx: &mut Context, out: &mut String, name: &str, fields: impl Iterator<Item = Value>) -> Result<()> {
    cx.poll()?;
    out.push_str(name);
    out.push('(');
    for (index, field) in fields.enumerate() {
        if index > 0 {
            out.push(',');
        }
        field.show(cx, out)?;
    }
    out.push(')');
    Ok(())
}
