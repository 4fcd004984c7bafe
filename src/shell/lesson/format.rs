//! Reads a commented script as a lesson. `docs/lessons.md` describes the format.

use crate::syntax::is_complete;

#[derive(Debug, Default, PartialEq)]
pub struct Lesson {
    pub name: String,
    pub title: String,
    pub steps: Vec<Step>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Step {
    pub paragraphs: Vec<String>,
    pub code: String,
    /// What holds once the code has run.
    pub claims: Vec<Claim>,
}

#[derive(Debug, PartialEq)]
pub struct Claim {
    pub expression: String,
    pub value: String,
    /// Whether the learner is asked to guess it first.
    pub asked: bool,
}

impl Lesson {
    pub fn parse(name: &str, script: &str) -> Lesson {
        let mut lines = script.trim_start_matches('\u{feff}').lines().filter(|line| !line.starts_with("#!")).peekable();
        let title = lines.next_if(|line| line.starts_with("//")).map_or(name, |line| line[2..].trim()).to_owned();
        let mut steps = Vec::new();
        let mut step = Step::default();
        let mut in_paragraph = false;
        for line in lines {
            let comment = line.strip_prefix("//").map(str::trim).filter(|_| step.is_between_statements());
            match (comment, comment.and_then(Claim::parse)) {
                (_, Some(claim)) => step.claims.push(claim),
                (Some(""), _) => {}
                (Some(text), _) => {
                    if !step.code.is_empty() {
                        steps.push(std::mem::take(&mut step));
                    }
                    match step.paragraphs.last_mut() {
                        Some(paragraph) if in_paragraph => *paragraph += &format!(" {text}"),
                        _ => step.paragraphs.push(text.to_owned()),
                    }
                }
                (None, _) if step.code.is_empty() && line.trim().is_empty() => {}
                (None, _) => step.code += &format!("{line}\n"),
            }
            in_paragraph = comment.is_some_and(|text| !text.is_empty());
        }
        steps.extend((step != Step::default()).then_some(step));
        Lesson { name: name.to_owned(), title, steps }
    }
}

impl Step {
    fn is_between_statements(&self) -> bool {
        let code: Vec<&str> = self.code.lines().filter(|line| !line.starts_with(':')).collect();
        is_complete(&code.join("\n"))
    }
}

impl Claim {
    fn parse(comment: &str) -> Option<Claim> {
        let (word, rest) = comment.split_once(": ").filter(|(word, _)| matches!(*word, "ask" | "check"))?;
        let (expression, value) = rest.split_once(" is ")?;
        Some(Claim { expression: expression.trim().to_owned(), value: value.trim().to_owned(), asked: word == "ask" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_between_statements_starts_a_step() {
        let lesson = Lesson::parse(
            "a",
            "// Title\n\n// One\n// line.\n//\n// Two.\nf {\n// inner\n}\n// ask: a.value is 1\n\n// The end.\n",
        );
        let claims = vec![Claim { expression: "a.value".into(), value: "1".into(), asked: true }];
        let first =
            Step { paragraphs: vec!["One line.".into(), "Two.".into()], code: "f {\n// inner\n}\n\n".into(), claims };
        let last = Step { paragraphs: vec!["The end.".into()], ..Step::default() };
        assert_eq!(lesson, Lesson { name: "a".into(), title: "Title".into(), steps: vec![first, last] });
    }
}
