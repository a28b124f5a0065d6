//! A live scene, beside a plain description that takes the same random edits.

use glam::{DAffine3, DMat3, DVec3};
use plumbray::ffi::PLUMB_ERROR_INVALID_HANDLE;
use plumbray::*;
use plumbray_kit::models::{Model, Placed, Shape};
use plumbray_kit::oracle::rational::moved;
use plumbray_kit::random::{Draw, Rng, Site};

use crate::support::{TREES, assert_fails, tags};

pub const MODELS: u32 = 3;
pub const CATEGORIES: i64 = 4;

/// How large a history's scene is.
#[derive(Clone, Copy)]
pub struct Plan {
    pub site: Site,
    /// Instances lie within this many units of the site.
    pub reach: f64,
    pub elements: u64,
    pub shape: fn(&mut Rng) -> Shape,
    pub axes: fn(&mut Rng) -> DMat3,
}

pub struct Mirror {
    pub plan: Plan,
    pub scene: Scene,
    /// Its names are the scene's own instances.
    pub world: Model,
    meshes: Vec<Mesh>,
    /// The last places changed, old and new: stale state shows there first.
    pub touched: Vec<Placed>,
}

fn random_build(rng: &mut Rng) -> BuildOptions<'static> {
    BuildOptions { max_leaf_triangles: rng.pick(&[0, 0, 2]), ..BuildOptions::tree(rng.pick(&TREES[..3])) }
}

impl Mirror {
    pub fn new(rng: &mut Rng, plan: Plan, shapes: Vec<Shape>) -> Self {
        let meshes = shapes.iter().map(|shape| shape.build(&random_build(rng))).collect();
        let scene = Scene::new(&random_build(rng)).unwrap();
        Self { plan, scene, world: Model { shapes, instances: Vec::new() }, meshes, touched: Vec::new() }
    }

    fn transform(&self, rng: &mut Rng) -> DAffine3 {
        self.plan.site.place((self.plan.axes)(rng), rng.lattice_point(self.plan.reach))
    }

    fn placement(&self, rng: &mut Rng, shape: usize) -> Placed {
        let tags = tags(rng.u32(..MODELS), rng.u64(..self.plan.elements), rng.i64(0..CATEGORIES));
        Placed { name: 0, shape, tags, transform: self.transform(rng) }
    }

    pub fn add(&mut self, rng: &mut Rng, shape: usize) {
        let placed = self.placement(rng, shape);
        self.apply(rng, &[Change::Add(placed)]);
    }

    /// One instance or element added, moved or removed.
    pub fn small_edit(&mut self, rng: &mut Rng) {
        let change = self.small_change(rng);
        self.apply(rng, &[change]);
    }

    fn small_change(&self, rng: &mut Rng) -> Change {
        let shape = rng.usize(..self.meshes.len());
        match (rng.choice(&self.world.instances), rng.u32(..8)) {
            (Some(placed), 0..3) => Change::Move(placed.name, self.transform(rng)),
            (Some(placed), 3) => Change::Remove(placed.name),
            (Some(placed), 4) => Change::RemoveElement(placed.tags),
            _ => Change::Add(self.placement(rng, shape)),
        }
    }

    /// Any other kind of edit.
    pub fn large_edit(&mut self, rng: &mut Rng) {
        let (shape, model) = (rng.usize(..self.meshes.len()), rng.u32(..MODELS));
        match rng.u32(..12) {
            0..3 => self.refit(rng, shape),
            3 => self.rebuild(rng, shape),
            4 => self.meshes[shape].rebuild(None, Some(&random_build(rng))).unwrap(),
            5 => self.scene.optimize(Some(&random_build(rng))).unwrap(),
            6 | 7 => {
                let Site { scale, offset } = self.plan.site;
                let axes = rng.rotation() * rng.sign();
                let motion = DAffine3::from_mat3_translation(
                    axes,
                    offset - axes * offset + rng.lattice_point(2.0) * scale,
                );
                self.apply(rng, &[Change::MoveModel(model, motion)]);
            }
            8 if self.world.instances.len() < 100 => self.apply(rng, &[Change::RemoveModel(model)]),
            _ => self.batch(rng),
        }
    }

    /// Many changes in one call, or a call that fails part way. A removal comes last, so it spoils no move.
    fn batch(&mut self, rng: &mut Rng) {
        let mut changes: Vec<_> = (0..rng.usize(2..40)).map(|_| self.small_change(rng)).collect();
        let removal = changes.iter().copied().find(Change::removes);
        changes.retain(|change| !change.removes());
        changes.extend(removal);
        if rng.one_in(3) {
            changes.insert(rng.usize(..=changes.len()), Change::Remove(u64::MAX));
            let edits: Vec<_> = changes.iter().map(|change| change.edit(&self.meshes)).collect();
            assert_fails(self.scene.edit(&edits), PLUMB_ERROR_INVALID_HANDLE, &[]);
        } else {
            self.apply(rng, &changes);
        }
    }

    fn refit(&mut self, rng: &mut Rng, shape: usize) {
        self.touch(|placed| placed.shape == shape);
        let (shift, shake) = (rng.lattice_point(1.0), rng.pick(&[0.0, 0.01, 0.5]));
        let positions = &mut self.world.shapes[shape].positions;
        for position in positions.iter_mut() {
            *position = (-DVec3::from(*position) + shift * 0.25 + rng.point() * shake).into();
        }
        self.meshes[shape].refit(positions).unwrap();
    }

    fn rebuild(&mut self, rng: &mut Rng, shape: usize) {
        self.touch(|placed| placed.shape == shape);
        self.world.shapes[shape] = (self.plan.shape)(rng);
        self.meshes[shape]
            .rebuild(Some(&self.world.shapes[shape].geometry()), Some(&random_build(rng)))
            .unwrap();
    }

    /// A lone change goes through its own entry point as often as through `Scene::edit`.
    fn apply(&mut self, rng: &mut Rng, changes: &[Change]) {
        let edits: Vec<_> = changes.iter().map(|change| change.edit(&self.meshes)).collect();
        let added = match edits[..] {
            [edit] if rng.bool() => vec![own_call(&self.scene, edit).unwrap()],
            _ => self.scene.edit(&edits).unwrap(),
        };
        for (change, name) in changes.iter().zip(added) {
            assert_eq!(name != 0, matches!(change, Change::Add(_)));
            self.touch(|placed| change.affects(placed));
            let placed = &mut self.world.instances;
            match *change {
                Change::Add(new) => placed.push(Placed { name, ..new }),
                Change::Move(_, to) => {
                    placed.iter_mut().filter(|at| change.affects(at)).for_each(|at| at.transform = to);
                }
                Change::MoveModel(_, by) => {
                    placed
                        .iter_mut()
                        .filter(|at| change.affects(at))
                        .for_each(|at| at.transform = moved(&by, &at.transform));
                }
                _ => placed.retain(|at| !change.affects(at)),
            }
            self.touch(|placed| change.affects(placed) || placed.name == name);
        }
    }

    fn touch(&mut self, affected: impl Fn(&Placed) -> bool) {
        self.touched.extend(self.world.instances.iter().filter(|placed| affected(placed)).take(2));
        self.touched.drain(..self.touched.len().saturating_sub(4));
    }
}

#[derive(Clone, Copy)]
enum Change {
    Add(Placed),
    Move(InstanceId, DAffine3),
    MoveModel(u32, DAffine3),
    Remove(InstanceId),
    RemoveElement(Tags),
    RemoveModel(u32),
}

impl Change {
    fn removes(&self) -> bool {
        matches!(self, Self::Remove(_) | Self::RemoveElement(_) | Self::RemoveModel(_))
    }

    fn affects(&self, placed: &Placed) -> bool {
        match *self {
            Self::Add(_) => false,
            Self::Move(name, _) | Self::Remove(name) => placed.name == name,
            Self::MoveModel(model, _) | Self::RemoveModel(model) => placed.tags.model == model,
            Self::RemoveElement(tags) => {
                (placed.tags.model, placed.tags.element) == (tags.model, tags.element)
            }
        }
    }

    fn edit<'a>(&self, meshes: &'a [Mesh]) -> Edit<'a> {
        match *self {
            Self::Add(placed) => Edit::Add(&meshes[placed.shape], placed.tags, placed.transform),
            Self::Move(name, to) => Edit::SetTransform(name, to),
            Self::MoveModel(model, by) => Edit::MoveModel(model, by),
            Self::Remove(name) => Edit::Remove(name),
            Self::RemoveElement(Tags { model, element, .. }) => Edit::RemoveElement { model, element },
            Self::RemoveModel(model) => Edit::RemoveModel(model),
        }
    }
}

fn own_call(scene: &Scene, edit: Edit) -> Result<InstanceId> {
    match edit {
        Edit::Add(mesh, tags, transform) => return scene.add(mesh, tags, &transform),
        Edit::SetTransform(instance, to) => scene.set_transform(instance, &to),
        Edit::MoveModel(model, by) => scene.move_model(model, &by),
        Edit::Remove(instance) => scene.remove(instance),
        Edit::RemoveElement { model, element: id } => scene.remove_elements(&[Element::new(model, id)]),
        Edit::RemoveModel(model) => scene.remove_elements(&[Element::whole_model(model)]),
    }
    .map(|()| 0)
}
