//! How many threads are started. The number never changes the output.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow};

const MOST_THREADS: usize = 1024;

pub fn start(asked: Option<NonZeroUsize>) -> Result<()> {
    let asked = asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let threads = asked.min(affordable()).clamp(1, MOST_THREADS);
    let started = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    started.map_err(|cause| anyhow!("cannot start {threads} threads: {cause}; ask for fewer"))
}

/// Clusters limit a job's address space, as `ulimit -v` does. The allocator sets 64 MB of it aside for each
/// of a thread's two workers, used or not, so one thread for each core would leave none for the work.
#[cfg(target_os = "linux")]
fn affordable() -> usize {
    const ADDRESSES_EACH: u64 = 400 << 20;
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current;
    limit.and_then(|bytes| usize::try_from(bytes / ADDRESSES_EACH).ok()).unwrap_or(usize::MAX)
}

#[cfg(not(target_os = "linux"))]
fn affordable() -> usize {
    usize::MAX
}
