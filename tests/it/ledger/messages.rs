//! What the ledger says.
