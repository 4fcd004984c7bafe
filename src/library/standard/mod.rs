//! Scala's and Java's standard library, apart from the collections.

pub mod basics;
pub mod exceptions;
pub mod functions;
pub mod option;
pub mod order;
pub mod outcome;

use super::table;
