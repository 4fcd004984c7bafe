//! `Double.toString` and `Float.toString`.

use std::fmt::{LowerExp, Write};

pub fn write_double(out: &mut String, number: f64) {
    write(out, number, number);
}

pub fn write_float(out: &mut String, number: f32) {
    write(out, number, number.into());
}

fn write(out: &mut String, number: impl LowerExp + std::fmt::Debug, wide: f64) {
    if wide.is_nan() {
        out.push_str("NaN");
    } else if wide.is_infinite() {
        out.push_str(if wide < 0.0 { "-Infinity" } else { "Infinity" });
    } else if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) {
        let _ = write!(out, "{number:?}");
    } else {
        let scientific = format!("{number:e}");
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        let _ = write!(out, "{digits}{}E{exponent}", if digits.contains('.') { "" } else { ".0" });
    }
}
