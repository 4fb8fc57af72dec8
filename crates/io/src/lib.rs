//! Readers and writers for sequence, alignment and profile files.
