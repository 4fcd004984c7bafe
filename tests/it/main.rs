//! Tests that use sprk from outside, as people do. They share one binary, which keeps linking short.

mod conformance;
#[path = "../support/mod.rs"]
mod support;
