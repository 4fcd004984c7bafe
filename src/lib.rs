//! sprk: spark-shell as a native program.
