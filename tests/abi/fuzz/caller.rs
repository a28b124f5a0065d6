//! The memory that one call is given: exactly as large as stated, often unaligned, and sometimes missing.

use std::{ptr, slice};

use plumbray_kit::api::plumb_progress_fn;
use plumbray_kit::random::{Draw, Rng};

/// What follows each output. Inputs have nothing after them, so that a sanitizer sees a read there.
const FENCE: [u8; 16] = [0xA5; 16];
/// More entries than any address space holds.
const HUGE: [usize; 4] = [1 << 48, 1 << 61, usize::MAX / 3 + 1, usize::MAX];

pub struct Caller {
    pub rng: Rng,
    /// What it may give as a progress callback.
    pub callback: plumb_progress_fn,
    pub gave_a_dead_handle: bool,
    /// A struct may be cut short, which zeroes its later fields.
    pub may_cut_structs: bool,
    /// One choice in this many is a bad one. Half of the calls have none, so that scenes get built.
    mischief: u32,
    inputs: Vec<Vec<u8>>,
    outputs: Vec<Vec<u8>>,
}

fn bytes_of<T>(values: &[T]) -> &[u8] {
    // SAFETY: the bytes are only copied, padding included.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

impl Caller {
    pub fn new(mut rng: Rng, callback: plumb_progress_fn) -> Self {
        let mischief = rng.pick(&[u32::MAX, u32::MAX, u32::MAX, 200, 25, 6]);
        let may_cut_structs = mischief < u32::MAX && rng.bool();
        Self {
            rng,
            callback,
            gave_a_dead_handle: false,
            may_cut_structs,
            mischief,
            inputs: vec![],
            outputs: vec![],
        }
    }

    pub fn misbehaves(&mut self) -> bool {
        self.rng.one_in(self.mischief)
    }

    /// `good`, or now and then one of `bad`.
    pub fn usually<T: Clone>(&mut self, good: T, bad: &[T]) -> T {
        if self.misbehaves() { self.rng.pick(bad) } else { good }
    }

    pub fn count(&mut self, count: usize) -> usize {
        self.usually(count, &HUGE)
    }

    fn lend<T>(&mut self, bytes: &[u8], is_output: bool) -> *mut T {
        if self.misbehaves() {
            return ptr::null_mut();
        }
        let offset = self.rng.pick(&[0, 0, 1, 3, 4]);
        let mut block = [&FENCE[..offset], bytes, if is_output { &FENCE } else { &[] }].concat();
        let pointer = block.as_mut_ptr().wrapping_add(offset).cast();
        if is_output { &mut self.outputs } else { &mut self.inputs }.push(block);
        pointer
    }

    pub fn array<T>(&mut self, values: &[T]) -> *const T {
        self.lend(bytes_of(values), false)
    }

    pub fn many<T>(&mut self, count: usize, mut make: impl FnMut(&mut Self) -> T) -> *const T {
        let values: Vec<T> = (0..count).map(|_| make(self)).collect();
        self.array(&values)
    }

    pub fn one<T>(&mut self, make: impl FnMut(&mut Self) -> T) -> *const T {
        self.many(1, make)
    }

    /// NULL, or what `make` gives.
    pub fn optional<T>(&mut self, make: impl FnOnce(&mut Self) -> *const T) -> *const T {
        if self.rng.bool() { make(self) } else { ptr::null() }
    }

    pub fn room<T>(&mut self, count: usize) -> *mut T {
        self.lend(&vec![0xEE; count * size_of::<T>()], true)
    }

    /// A struct that starts with its size, as an older, a newer or a careless host would give it.
    fn resized<T>(&mut self, value: T) -> Vec<u8> {
        let (mut bytes, mut stated) = (bytes_of(&[value]).to_vec(), size_of::<T>() as u32);
        if self.may_cut_structs && self.rng.one_in(3) {
            stated = self.rng.u32(..stated + 24);
            bytes.resize(stated.max(4) as usize, self.rng.pick(&[0, 0, 0xFF]));
        }
        stated = self.usually(stated, &[0, 1 << 20, u32::MAX]);
        bytes[..4].copy_from_slice(&stated.to_ne_bytes());
        bytes
    }

    pub fn sized<T>(&mut self, value: T) -> *const T {
        let bytes = self.resized(value);
        self.lend(&bytes, false)
    }

    pub fn sized_room<T: Default>(&mut self) -> *mut T {
        let bytes = self.resized(T::default());
        self.lend(&bytes, true)
    }

    pub fn check_outputs(&self, function: &str) {
        assert!(self.outputs.iter().all(|block| block.ends_with(&FENCE)), "{function} wrote past an output");
    }
}
