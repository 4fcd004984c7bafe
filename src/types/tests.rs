use super::Checker;

#[test]
fn the_declarations_of_the_library_are_well_typed() {
    let faults = Checker::library_faults();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
