//! All that we do to the host's process, once.

use crate::job;
use std::cell::Cell;
use std::panic;
use std::sync::Once;

thread_local!(pub(crate) static IN_CALL: Cell<bool> = const { Cell::new(false) });

#[inline(always)]
pub(crate) fn prepare() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        #[cfg(windows)]
        stay_loaded();
        silence_our_panics();
    });
}

/// Each load would take thread-local slots for good, and the process aborts when its thousand are gone.
/// On Linux the linker's `nodelete` does this.
#[cfg(windows)]
fn stay_loaded() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut isize) -> i32;
    }
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    // SAFETY: the address is in this module, and is not read.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, stay_loaded as *const u16, &mut 0) };
}

/// Other Rust code shares the hook when we are linked statically, and keeps its reports.
fn silence_our_panics() {
    if !std::thread::panicking() {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IN_CALL.get() && std::thread::current().name() != Some(job::THREAD_NAME) {
                report(info);
            }
        }));
    }
}
