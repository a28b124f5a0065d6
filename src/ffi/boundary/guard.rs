//! The one way in and out: it sets the floating-point mode, stops panics and records the last error.

use super::float_mode::FloatMode;
use super::process::{self, IN_CALL};
use crate::error::Result;
use crate::ffi::{PLUMB_ERROR_INTERNAL, PLUMB_OK, plumb_progress_fn, plumb_status, status_of};
use crate::job::Job;
use crate::memory;
use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    // Fixed in size, so that reporting a lack of memory needs none.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

pub(crate) fn last_error() -> *const c_char {
    process::prepare();
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cold]
fn fail(status: plumb_status, cause: impl Display) -> plumb_status {
    MESSAGE.with_borrow_mut(|message| {
        message.fill(0);
        // A message that does not fit is cut short, at a whole character.
        let _ = write!(&mut message[..MESSAGE_BYTES - 1], "{cause}");
        let whole = message.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
        message[whole..].fill(0);
    });
    status
}

/// A call in progress.
pub(crate) struct Call {
    host_mode: FloatMode,
}

#[inline(always)]
pub(crate) fn guarded(body: impl FnOnce(&Call) -> Result<()>) -> plumb_status {
    let call = Call { host_mode: FloatMode::enter_default() };
    let status = caught(&call, body);
    call.host_mode.restore();
    status
}

/// Not inlined, so that no floating-point work can move to the wrong side of a change of mode.
#[inline(never)]
fn caught(call: &Call, body: impl FnOnce(&Call) -> Result<()>) -> plumb_status {
    process::prepare();
    memory::begin_call();
    let was_in_call = IN_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| body(call)));
    IN_CALL.set(was_in_call);
    match outcome {
        Ok(Ok(())) => PLUMB_OK,
        Ok(Err(error)) => fail(status_of(&error), error),
        Err(payload) => {
            let text =
                payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            fail(PLUMB_ERROR_INTERNAL, format_args!("a bug in Plumbray: {}", text.unwrap_or("a panic")))
        }
    }
}

impl Call {
    /// Runs `task` with the host's limit on threads and its progress callback, which is called first.
    #[inline(always)]
    pub(crate) fn working<R>(
        &self,
        max_threads: u32,
        (progress, user_data): (plumb_progress_fn, *mut c_void),
        task: impl FnOnce(&Job) -> Result<R>,
    ) -> Result<R> {
        let listener = progress.map(|progress| move |fraction| self.call_back(progress, user_data, fraction));
        Job::run(max_threads as usize, listener.as_ref().map(|listener| listener as _), task)
    }

    #[inline(never)]
    fn call_back(
        &self,
        progress: unsafe extern "C" fn(*mut c_void, f64) -> i32,
        user_data: *mut c_void,
        fraction: f64,
    ) -> bool {
        self.host_mode.restore();
        // SAFETY: the host gave this function for this data, and we are on its calling thread.
        let answer = unsafe { progress(user_data, fraction) };
        FloatMode::enter_default();
        answer == 0
    }
}
