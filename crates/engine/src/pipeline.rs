//! Work on all threads, with results in order and a bounded number waiting.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::sync_channel;

use crate::{Result, Stop};

/// Tasks in flight for each thread: enough that one slow task does not hold up the others.
const WINDOW: usize = 16;

/// Runs `work` on each task and hands the results to `sink`, in order, on the calling thread.
///
/// Each worker has a `State` of its own. Workers are plain threads, as many as the current rayon pool has,
/// because they block, and because reading a task may itself use the pool.
pub(crate) fn run<Task, State: Default, Done: Send>(
    tasks: impl Iterator<Item = Result<Task>> + Send,
    work: impl Fn(Task, &mut State) -> Result<Done> + Sync,
    mut sink: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    let stop = Stop::current();
    let tasks = tasks.map(move |task| stop.check().and(task));
    if threads == 1 {
        let mut state = State::default();
        return tasks.into_iter().try_for_each(|task| sink(work(task?, &mut state)?));
    }
    let (queue, promises) = sync_channel(WINDOW * threads);
    // Taken away when the tasks run out, which closes the queue.
    let source = Mutex::new(Some((tasks, queue)));
    let next = || {
        let mut source = source.lock().ok()?;
        let (mut tasks, queue) = source.take()?;
        let (task, (promise, receiver)) = (tasks.next()?, sync_channel(1));
        queue.send(receiver).ok()?;
        *source = task.is_ok().then_some((tasks, queue));
        Some((task, promise))
    };
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                let mut state = State::default();
                while let Some((task, promise)) = next() {
                    // No one is listening if the job has already failed.
                    let _ = promise.send(task.and_then(|task| work(task, &mut state)));
                }
            });
        }
        // A broken promise is a worker's panic, which the scope passes on.
        promises.into_iter().map_while(|promise| promise.recv().ok()).try_for_each(|done| sink(done?))
    })
}

/// Gives `consume` the items, which if `is_ahead` another thread makes a little before they are needed.
///
/// That thread also runs `prepare` on an item, unless `consume` has none left and may as well do the work.
pub(crate) fn ahead<Item: Send, T>(
    is_ahead: bool,
    items: impl Iterator<Item = Result<Item>> + Send,
    prepare: impl Fn(&Item) -> Result<()> + Sync,
    consume: impl FnOnce(&mut (dyn Iterator<Item = Result<Item>> + Send)) -> T,
) -> T {
    const WAITING: usize = 3;
    let stop = Stop::current();
    let mut items = items.map(move |item| stop.check().and(item));
    if !is_ahead {
        return consume(&mut items);
    }
    let ((queue, made), waiting) = (sync_channel(WAITING), AtomicUsize::new(0));
    let prepared = |item| match waiting.fetch_add(1, Ordering::Relaxed) {
        0 => Ok(item),
        _ => prepare(&item).map(|()| item),
    };
    std::thread::scope(|scope| {
        scope.spawn(move || items.try_for_each(|item| queue.send(item.and_then(prepared))).ok());
        consume(&mut made.into_iter().inspect(|_| _ = waiting.fetch_sub(1, Ordering::Relaxed)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    fn squares(threads: usize, failing: usize) -> (Vec<usize>, Result<()>) {
        let work =
            |n: usize, _: &mut ()| if n == failing { Err(Error::Refused(n.to_string())) } else { Ok(n * n) };
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut seen = Vec::new();
            let outcome = run((0..1000).map(Ok), work, |square| {
                seen.push(square);
                Ok(())
            });
            (seen, outcome)
        })
    }

    #[test]
    fn results_come_in_order_and_stop_at_the_first_failure() {
        for threads in [1, 5] {
            let (seen, outcome) = squares(threads, 700);
            assert_eq!(seen, (0..700).map(|n| n * n).collect::<Vec<_>>());
            assert_eq!(outcome.unwrap_err().to_string(), "700");
            assert_eq!(squares(threads, usize::MAX).0.len(), 1000);
        }
    }
}
