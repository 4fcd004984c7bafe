//! Partial functions: `{ case … }`, what is made from it, and anything else that has `isDefinedAt` and `apply`.

use super::{Context, Graph, MATCH_ERROR, Native, Result, Structure, Trace, Value};

/// How a partial function is made from its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A function `(argument, run: Boolean) => Option`. It gives `None` if no case matches, and else the result of that
    /// case, whose body it skips unless `run` is set.
    Cases,
    /// A function that gives an `Option`.
    Unlifted,
    /// Any number of partial functions.
    OrElse,
    /// A partial function, and a function of its result.
    AndThen,
}

struct Partial {
    rule: Rule,
    parts: Vec<Value>,
}

impl Rule {
    pub fn of(self, parts: &[Value]) -> Value {
        Partial { rule: self, parts: parts.to_vec() }.into()
    }
}

pub fn is_partial(value: &Value) -> bool {
    value.as_native::<Partial>().is_some()
        || value.as_instance().is_some_and(|own| own.class().has_trait("PartialFunction"))
}

/// The function behind `{ case … }`, which compiled code can call directly. See [`Rule::Cases`].
pub fn cases(function: &Value) -> Option<Value> {
    function
        .as_native::<Partial>()
        .filter(|partial| partial.rule == Rule::Cases)
        .map(|partial| partial.parts[0].clone())
}

/// The result, if the function is defined there. Guards run once.
#[inline]
pub fn lifted(cx: &mut Context, function: &Value, argument: &Value) -> Result<Option<Value>> {
    attempt(cx, function, argument, true)
}

fn attempt(cx: &mut Context, function: &Value, argument: &Value, run: bool) -> Result<Option<Value>> {
    let Some(Partial { rule, parts }) = function.as_native() else {
        if !function.invoke(cx, "isDefinedAt", [argument])?.get(cx)? {
            return Ok(None);
        }
        return Ok(Some(if run { function.apply(cx, [argument])? } else { Value::NULL }));
    };
    match rule {
        Rule::Cases => parts[0].apply(cx, [argument, &run.into()])?.get(cx),
        Rule::Unlifted => parts[0].apply(cx, [argument])?.get(cx),
        Rule::OrElse => {
            cx.poll()?;
            parts.iter().find_map(|part| attempt(cx, part, argument, run).transpose()).transpose()
        }
        Rule::AndThen => {
            cx.poll()?;
            let is_total = !is_partial(&parts[1]);
            match attempt(cx, &parts[0], argument, run || !is_total)? {
                Some(result) if !is_total => attempt(cx, &parts[1], &result, run),
                Some(result) if run => parts[1].apply(cx, [&result]).map(Some),
                other => Ok(other),
            }
        }
    }
}

impl Native for Partial {
    fn class_name(&self) -> &str {
        "scala.PartialFunction"
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(Some("<function1>".into()))
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        Ok(Some(match (name, args) {
            ("apply", [argument]) => lifted(cx, this, argument)?.map_or_else(|| MATCH_ERROR.call(cx, args), Ok)?,
            ("isDefinedAt", [argument]) => attempt(cx, this, argument, false)?.is_some().into(),
            _ => return Ok(None),
        }))
    }

    fn trace(&self, graph: &mut Graph) {
        self.parts.trace(graph);
    }

    fn structure(&self) -> Option<Structure> {
        Some(Structure {
            parts: self.parts.clone(),
            mutable: false,
            rebuild: |cx, original, parts| Ok(original.get::<&Partial>(cx)?.rule.of(&parts)),
        })
    }
}
