//! Puts the short and older forms in an input into today's spelling, and leaves all other Scala as it is.

use std::ops::Range;

use crate::syntax::{self, Reader, TokenKind};

/// Common forms that sprk's parser refuses, each with a disguise that it takes. The mark is a private-use character.
const DISGUISES: [(&str, &str); 4] = [
    ("$\"", "/*\u{f8ff}*/raw\""),
    ("implicit def ", "/*\u{f8ff}*/def "),
    ("implicit class ", "/*\u{f8ff}*/class "),
    ("implicit object ", "/*\u{f8ff}*/object "),
];

/// Signs of Spark SQL, which has a function `broadcast` of its own.
const SQL: [&str; 8] =
    ["sql.functions", ".toDF", ".toDS", ".createData", "spark.read", "spark.range", "spark.table", "spark.sql("];

#[derive(Default)]
pub struct Speller {
    reader: Reader,
    has_seen_sql: bool,
}

impl Speller {
    /// Every line stays on its line.
    pub fn modern(&mut self, text: &str) -> String {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.strip_prefix("#!").map_or(text.to_owned(), |rest| format!("//{rest}"));
        self.has_seen_sql |= SQL.iter().any(|sign| text.contains(sign));
        let mut read = |text: &str| {
            let program = self.reader.read(text, 0, &|name| name == "broadcast" && self.has_seen_sql);
            program.ok().map(|program| program.modern_text)
        };
        let modern = read(&text).or_else(|| {
            let disguised = DISGUISES.iter().fold(text.clone(), |text, (form, disguise)| text.replace(form, disguise));
            Some(DISGUISES.iter().fold(read(&disguised)?, |text, (form, disguise)| text.replace(disguise, form)))
        });
        modern.unwrap_or_else(|| without_package(syntax::inputs_only(&text).into_owned()))
    }
}

fn without_package(mut text: String) -> String {
    let first = syntax::tokens(&text).into_iter().find(|token| token.kind != TokenKind::Comment);
    if let Some(Range { start, .. }) = first.map(|token| token.range).filter(|word| &text[word.clone()] == "package") {
        let end = text[start..].find(['\n', ';']).map_or(text.len(), |length| start + length);
        if !text[start..end].contains('{') {
            text.replace_range(start..end, "");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn modern(text: &str) -> String {
        Speller::default().modern(text)
    }

    #[test]
    fn scala_that_sprk_cannot_parse_loses_only_its_package_line() {
        let text = "// a job\npackage a.b\ndef f[M[_]](m: M[Int]) = parallelize(1 to 2)\n";
        assert_eq!(modern(text), text.replace("package a.b", ""));
    }

    #[test]
    fn short_forms_work_beside_columns_and_implicits() {
        let text = "implicit class A(n: Int)\nparallelize(1 to 2).toDF.select($\"value\", lit(\"5$\"))";
        assert_eq!(modern(text), text.replace("parallelize", "sc.parallelize"));
    }

    #[test]
    fn the_broadcast_of_a_table_is_not_a_short_form() {
        assert_eq!(modern("broadcast(3)"), "sc.broadcast(3)");
        let join = "spark.range(9).join(broadcast(small))";
        assert_eq!(modern(join), join);
    }
}
