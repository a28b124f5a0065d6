//! Seeded rounds, and random numbers, vectors and transforms.

use std::env;
use std::f64::consts::TAU;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{DAffine3, DMat3, DQuat, DVec3};

pub use fastrand::Rng;

/// `count`, times `PLUMBRAY_EFFORT`.
pub fn effort(count: usize) -> usize {
    let factor: f64 = env::var("PLUMBRAY_EFFORT").map_or(1.0, |text| text.parse().expect("a number"));
    (count as f64 * factor).ceil() as usize
}

/// Runs `round` with seeds from 0, or with `PLUMBRAY_SEED` alone, and names the first seeds that fail.
pub fn for_seeds(count: usize, mut round: impl FnMut(&mut Rng)) {
    let only = env::var("PLUMBRAY_SEED").ok().map(|text| text.parse::<u64>().expect("a whole number"));
    let seeds = only.map_or(0..effort(count) as u64, |seed| seed..seed + 1);
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| round(&mut Rng::with_seed(seed)))).is_err();
    let failed: Vec<_> = seeds.filter(fails).take(12).collect();
    assert!(failed.is_empty(), "rounds {failed:?} failed: repeat one with PLUMBRAY_SEED");
}

pub trait Draw {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T;
    fn one_in(&mut self, n: u32) -> bool;
    fn between(&mut self, low: f64, high: f64) -> f64;

    fn sign(&mut self) -> f64 {
        self.pick(&[-1.0, 1.0])
    }

    /// In the cube from -1 to 1.
    fn point(&mut self) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    /// Whole coordinates from `-reach` to `reach`.
    fn lattice_point(&mut self, reach: f64) -> DVec3 {
        (self.point() * (reach + 0.49)).round()
    }

    /// What arithmetic leaves where zero was meant.
    fn dust(&mut self) -> f64 {
        self.sign() * self.pick(&[0.0, 6.123233995736766e-17, 1e-40, 1e-160, 1e-300, 5e-324])
    }

    /// None, a quarter turn as a host computes it, about z, or any.
    fn rotation(&mut self) -> DMat3 {
        let axis = self.point().normalize();
        let angle = self.between(0.0, TAU);
        self.pick(&[
            DMat3::IDENTITY,
            DMat3::IDENTITY,
            DMat3::from_rotation_z(TAU / 4.0),
            DMat3::from_rotation_z(23f64.to_radians()),
            DMat3::from_quat(DQuat::from_axis_angle(axis, angle)),
        ])
    }

    /// Turned, and often mirrored, stretched, sheared or all but flattened.
    fn distortion(&mut self) -> DMat3 {
        let stretch = DVec3::from([(); 3].map(|()| self.sign() * self.pick(&[1e-3, 0.5, 1.0, 3.0, 40.0])));
        let shear = DVec3::new(self.between(-3.0, 3.0), self.between(-3.0, 3.0), 1.0);
        let thin = self.sign() * self.pick(&[1e-5, 1e-9, 1e-13]);
        let change = self.pick(&[
            DMat3::IDENTITY,
            DMat3::IDENTITY,
            DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0)),
            DMat3::from_diagonal(stretch),
            DMat3::from_cols(DVec3::X, DVec3::Y, shear),
            DMat3::from_cols(DVec3::X, DVec3::Y, shear.with_z(thin)),
        ]);
        self.rotation() * change
    }
}

impl Draw for Rng {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.u32(..n) == 0
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.f64()
    }
}

/// A unit of length from 1e-9 to 1e9, and a place near the origin or up to 1e11 units from it.
#[derive(Clone, Copy)]
pub struct Site {
    pub scale: f64,
    pub offset: DVec3,
}

impl Site {
    pub fn random(rng: &mut Rng) -> Self {
        // Powers of two keep lattices exact, and so keep their ties.
        let scales = [1.0, 10f64.powi(rng.i32(-9..=9)), 2f64.powi(rng.i32(-30..=30))];
        let scale = rng.pick(&scales);
        let distance = (scale * rng.pick(&[0.0, 0.0, 8.0, 1024.0, 4194304.0, 1e11])).min(1e15);
        Self { scale, offset: rng.lattice_point(2.0) * 0.5 * distance }
    }

    /// Takes a shape of about unit size to `at`, in the site's units.
    pub fn place(&self, axes: DMat3, at: DVec3) -> DAffine3 {
        DAffine3::from_mat3_translation(axes * self.scale, self.offset + at * self.scale)
    }
}
