use std::fmt::{self, Display, Formatter};
use std::time::Instant;

/// The time that a picture spent inside the library, for each kind of ray.
#[derive(Default)]
pub struct Speeds {
    pub camera: Speed,
    pub sun: Speed,
    pub sky: Speed,
}

#[derive(Default)]
pub struct Speed {
    rays: usize,
    seconds: f64,
}

impl Speed {
    pub(super) fn time<T>(&mut self, rays: usize, cast: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let answers = cast();
        self.seconds += start.elapsed().as_secs_f64();
        self.rays += rays;
        answers
    }
}

impl Display for Speed {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (millions, seconds) = (self.rays as f64 / 1e6, self.seconds);
        write!(
            out,
            "{millions:.2} million rays in {seconds:.2} s, {:.1} million a second",
            millions / seconds
        )
    }
}
