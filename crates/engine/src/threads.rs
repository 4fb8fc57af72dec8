//! The threads of a job, and how to stop them. Their number never changes the output.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::{ThreadBuilder, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::{Error, Result};

const MOST_THREADS: usize = 1024;

thread_local! {
    static CURRENT: RefCell<Stop> = RefCell::default();
}

/// Ends the jobs of [`on_threads`] early, from any thread. They then fail with [`Error::Stopped`].
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Lets no further task begin.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Fails if a stop has been requested.
    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    /// That of the pool which this thread belongs to.
    pub(crate) fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }
}

/// Starts rayon's global pool, for a program that runs one job. The default is a thread for each core.
pub fn start_threads(asked: Option<NonZeroUsize>) -> Result<()> {
    keep_freed_memory();
    let threads = count(asked);
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    // Handing work to a lone thread would only make a short job wait for it.
    if threads == 1 { builder.use_current_thread() } else { builder }.build_global().map_err(refusal(threads))
}

/// Runs jobs on threads of their own, which end with them. A process may therefore fork between calls.
///
/// ```
/// use std::num::NonZeroUsize;
///
/// use malleus_engine::{Building, Error, Stop, build_profiles, on_threads};
/// use malleus_io::Input;
///
/// let build = || build_profiles(Input::from_bytes("one", ">a\nMKVLW\n".into())?, &Building::default());
/// let stop = Stop::default();
/// assert_eq!(on_threads(NonZeroUsize::new(2), &stop, build)?.len(), 1);
/// stop.request();
/// assert!(matches!(on_threads(None, &stop, build), Err(Error::Stopped)));
/// # Ok::<(), malleus_engine::Error>(())
/// ```
pub fn on_threads<T: Send>(
    asked: Option<NonZeroUsize>,
    stop: &Stop,
    jobs: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let threads = count(asked);
    let serve = |thread: ThreadBuilder| {
        CURRENT.set(stop.clone());
        thread.run();
    };
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.build_scoped(serve, |pool| pool.install(jobs)).map_err(refusal(threads))?
}

/// glibc keeps twice the largest block that has been freed, and gives the rest back. Without a large one, each
/// batch would have its pages cleared anew by the kernel.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
}

fn refusal(threads: usize) -> impl Fn(ThreadPoolBuildError) -> Error {
    move |cause| Error::Refused(format!("cannot start {threads} threads: {cause}; ask for fewer"))
}

fn count(asked: Option<NonZeroUsize>) -> usize {
    let asked = asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    asked.min(affordable()).clamp(1, MOST_THREADS)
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

#[cfg(test)]
mod tests {
    use malleus_io::Input;

    use super::*;
    use crate::search::{QueryKind, QueryOptions, load_queries};
    use crate::{Building, Sequences, Silent, TrainOptions, build_profiles, emit, train};

    fn family() -> Input {
        Input::from_bytes("family", b">a\nMKVLAAGIW\n>b\nMKV-ASGLW\n".to_vec()).unwrap()
    }

    #[test]
    fn a_stop_ends_an_endless_job() {
        let profile = build_profiles(family(), &Building::default()).unwrap().remove(0);
        for threads in [1, 3] {
            let stop = Stop::default();
            let endless = || emit(&profile, u64::MAX, 1, |_| stop.request(), Ok);
            assert!(matches!(on_threads(NonZeroUsize::new(threads), &stop, endless), Err(Error::Stopped)));
        }
    }

    #[test]
    fn building_and_training_stop_too() {
        let stop = Stop::default();
        stop.request();
        let built = on_threads(None, &stop, || build_profiles(family(), &Building::default()));
        let trained =
            on_threads(None, &stop, || train(Sequences::from_input(family()), &TrainOptions::default()));
        assert!(matches!((built, trained), (Err(Error::Stopped), Err(Error::Stopped))));
    }

    #[test]
    fn preparing_single_queries_stops_too() {
        let stop = Stop::default();
        stop.request();
        let options = QueryOptions { kind: Some(QueryKind::Sequences), ..QueryOptions::default() };
        let loaded = on_threads(None, &stop, || load_queries(family(), &options, &Silent));
        assert!(matches!(loaded, Err(Error::Stopped)));
    }
}
