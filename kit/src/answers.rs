//! The three ray queries' answers to one batch, compared bit for bit.

use plumbray::*;

pub const FRONT: HitFlags = HitFlags::FOUND.union(HitFlags::FRONT);
pub const BACK: HitFlags = HitFlags::FOUND.union(HitFlags::BACK);

pub struct Answers {
    pub first: Vec<Hit>,
    pub any: Vec<Answer>,
    pub all: Lists<Hit>,
}

pub fn bits(hit: &Hit) -> impl Eq + use<> {
    let numbers =
        [hit.point.to_array(), hit.normal.to_array(), [hit.t, hit.u, hit.v]].map(|row| row.map(f64::to_bits));
    let names = (hit.model, hit.element, hit.category, hit.instance, hit.triangle, hit.part, hit.part_tag);
    (numbers, names, hit.flags, hit.reserved)
}

pub fn same_hits(a: &[Hit], b: &[Hit]) -> bool {
    a.iter().map(bits).eq(b.iter().map(bits))
}

impl Answers {
    pub fn of(target: &Target, rays: &[Ray], query: &QueryOptions) -> Self {
        Self {
            first: target.raycast(rays, query).unwrap(),
            any: target.raycast_any(rays, query).unwrap(),
            all: target.raycast_all(rays, query).unwrap(),
        }
    }

    /// With other names for the instances, so that the answers of different scenes compare.
    pub fn renamed(mut self, name: impl Fn(InstanceId) -> u64) -> Self {
        for hit in self.first.iter_mut().chain(&mut self.all.items).filter(|hit| hit.is_found()) {
            hit.instance = name(hit.instance);
        }
        self
    }

    #[track_caller]
    pub fn assert_same(&self, expected: &Self, rays: &[Ray], context: &str) {
        for (index, ray) in rays.iter().enumerate() {
            let first = |answers: &Self| answers.first[index];
            let compare = |query: &str, got: &[Hit], wanted: &[Hit]| {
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
        self.first.iter().filter(|hit| hit.is_found()).count()
    }
}

/// Names a set-up in a failure's message.
pub fn describe(build: &BuildOptions, query: &QueryOptions) -> String {
    format!(
        "tree {:?}, leaves of {}, kernel {:?}, cull {:?}",
        build.tree, build.max_leaf_triangles, query.kernel, query.cull
    )
}
