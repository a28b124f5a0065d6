//! How each topic lists its calls.

use plumbray_kit::api::plumb_status;

use super::caller::Caller;

pub type Call = (&'static str, unsafe fn(&mut Caller) -> plumb_status);

/// Lists `function(arguments)`, in which `$caller` makes the arguments. What follows `=>` gets the status.
macro_rules! calls {
    ($caller:ident: $($({ $($setup:stmt;)* })? $function:ident($($argument:expr),* $(,)?) $(=> $then:expr)?;)*) => {
        pub const CALLS: &[super::calls::Call] = &[$((stringify!($function), |$caller| {
            $($($setup)*)?
            // SAFETY: a `Caller`'s pointers are NULL or lead to as much as its counts say, unless a count is
            // past any address space.
            #[allow(unused_unsafe)]
            let status = unsafe { $function($($argument),*) };
            $(let status = $then(status);)?
            status
        })),*];
    };
}
pub(super) use calls;
