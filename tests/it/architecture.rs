//! That each part of the crate imports only what `docs/architecture.md` lets it.

use std::fs;

use crate::support::{files_under, root};

/// Besides these, a part may use the single files at the top of `src`.
const USES: [(&str, &str); 12] = [
    ("syntax", ""),
    ("runtime", ""),
    ("ir", "runtime"),
    ("codegen", "ir runtime"),
    ("engine", "runtime"),
    ("library", "engine ir runtime"),
    ("types", "ir library runtime syntax"),
    ("ledger", "runtime syntax"),
    ("spark", "ledger runtime syntax"),
    ("session", "codegen engine runtime syntax types"),
    ("shell", "engine ledger library runtime session spark syntax types"),
    ("cli", "engine ledger runtime session shell spark syntax"),
];

#[test]
fn imports_run_one_way() {
    for (part, allowed) in USES {
        for file in files_under(&root().join("src").join(part)) {
            let code = fs::read_to_string(&file).unwrap();
            let is_allowed = |other: &str| other == part || allowed.split(' ').any(|it| it == other);
            for (other, _) in USES.into_iter().filter(|(other, _)| !is_allowed(other)) {
                assert!(!code.contains(&format!("crate::{other}::")), "{} uses {other}", file.display());
            }
        }
    }
}
