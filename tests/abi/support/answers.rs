//! The three ray queries' answers to one batch, compared bit for bit.

use plumbray_kit::api::*;

pub struct Answers {
    pub first: Vec<plumb_hit>,
    pub any: Vec<u8>,
    pub all: Lists<plumb_hit>,
}

pub fn bits(hit: &plumb_hit) -> impl Eq + use<> {
    let numbers =
        [array(hit.point), array(hit.normal), [hit.t, hit.u, hit.v]].map(|row| row.map(f64::to_bits));
    let names = (hit.model, hit.element, hit.category, hit.instance, hit.triangle, hit.part, hit.part_tag);
    (numbers, names, hit.flags, hit.reserved)
}

pub fn same_hits(a: &[plumb_hit], b: &[plumb_hit]) -> bool {
    a.iter().map(bits).eq(b.iter().map(bits))
}

impl Answers {
    pub fn of(target: &(impl Target + ?Sized), rays: &[plumb_ray], query: &Query) -> Self {
        Self {
            first: target.raycast(rays, query).unwrap(),
            any: target.raycast_any(rays, query).unwrap(),
            all: target.raycast_all(rays, query).unwrap(),
        }
    }

    /// With other names for the instances, so that the answers of different scenes compare.
    pub fn renamed(mut self, name: impl Fn(plumb_instance) -> u64) -> Self {
        for hit in self.first.iter_mut().chain(&mut self.all.items).filter(|hit| found(hit)) {
            hit.instance = name(hit.instance);
        }
        self
    }

    #[track_caller]
    pub fn assert_same(&self, expected: &Self, rays: &[plumb_ray], context: &str) {
        for (index, ray) in rays.iter().enumerate() {
            let first = |answers: &Self| answers.first[index];
            let compare = |query: &str, got: &[plumb_hit], wanted: &[plumb_hit]| {
                let at = got.iter().zip(wanted).take_while(|(a, b)| bits(a) == bits(b)).count();
                assert!(
                    same_hits(got, wanted),
                    "{context}: {query} of ray {index}, {ray:?}\n{} hits for {}; at {at}:\n   got {:?}\nwanted {:?}",
                    got.len(),
                    wanted.len(),
                    got.get(at),
                    wanted.get(at),
                );
            };
            compare("the first hit", &[first(self)], &[first(expected)]);
            compare("all hits", &self.all[index], &expected.all[index]);
            assert_eq!(self.any[index], expected.any[index], "{context}: any hit of ray {index}, {ray:?}");
        }
    }

    pub fn found(&self) -> usize {
        self.first.iter().filter(|hit| found(hit)).count()
    }
}

/// Names a set-up in a failure's message.
pub fn describe(build: &Build, query: &Query) -> String {
    format!(
        "tree {}, leaves of {}, kernel {}, cull {}",
        build.tree, build.max_leaf_triangles, query.kernel, query.cull
    )
}
