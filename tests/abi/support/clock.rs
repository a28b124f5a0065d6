//! The processor time of the calling thread, which other load on the machine does not stretch.

use std::time::Duration;

pub fn cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer comes from a reference.
    assert_eq!(unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) }, 0);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

pub fn cpu_time_of<T>(job: impl FnOnce() -> T) -> (T, Duration) {
    let start = cpu_time();
    (job(), cpu_time() - start)
}
