//! The message of each thread's last failed call.

use super::process;
use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::io::Write;

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    // Fixed in size, so that reporting a lack of memory needs none.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

pub(crate) fn last_error() -> *const c_char {
    process::prepare();
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

pub(crate) fn record(cause: impl Display) {
    MESSAGE.with_borrow_mut(|message| {
        message.fill(0);
        // A message that does not fit is cut short, at a whole character.
        let _ = write!(&mut message[..MESSAGE_BYTES - 1], "{cause}");
        let whole = message.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
        message[whole..].fill(0);
    });
}
