//! Ways to make calls overlap.

use std::cell::Cell;
use std::sync::{Arc, Barrier};
use std::thread;

use plumbray::Progress;

/// Runs `edit` once, while each of `others` runs over and over on a thread of its own.
pub fn race(edit: impl FnOnce() + Send, others: &[&(dyn Fn() + Sync)]) {
    thread::scope(|scope| {
        let editor = Arc::new(scope.spawn(edit));
        for other in others {
            let editor = Arc::clone(&editor);
            scope.spawn(move || {
                other();
                while !editor.is_finished() {
                    other();
                    thread::yield_now();
                }
            });
        }
    });
}

/// The results of three threads that start `call` at once.
pub fn together<T: Send>(call: impl Fn() -> T + Sync) -> [T; 3] {
    let start = Barrier::new(3);
    let run = || {
        start.wait();
        call()
    };
    thread::scope(|scope| [(); 3].map(|()| scope.spawn(run)).map(|thread| thread.join().unwrap()))
}

/// Runs `work`, and `edit` inside its first progress report, on the same thread or on another.
/// If the edit waited for the work, this would never return.
pub fn during<T>(elsewhere: bool, edit: impl Fn() + Sync, work: impl FnOnce(Progress) -> T) -> T {
    let edited = Cell::new(false);
    let result = work(&|_| {
        if !edited.replace(true) {
            if elsewhere { thread::scope(|scope| drop(scope.spawn(&edit))) } else { edit() }
        }
        false
    });
    assert!(edited.get());
    result
}
