//! Each model against an oracle that shares no code with it.

mod chains;
mod errors;
mod filters;
mod hmms;
mod learning;
mod peers;
mod support;
