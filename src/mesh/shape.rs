//! One immutable state of a mesh. A refit or a rebuild makes a new one.

use super::indexed::IndexedMesh;
use super::material::MaterialOf;
use super::{CollisionMesh, Dipoles, Extras, Geometry, Parts, Seams};
use crate::bvh::{Bvh, FLATTENED_BITS, Settings, TriangleSource, Validity};
use crate::error::{Error, Result};
use crate::exact::{Bounds, Transform, Triangle};
use crate::job::Job;
use crate::measure::F32Range;
use crate::memory::{self, TryPush};
use crate::simd::prefetch;
use crate::topology::Declared;
use glam::DVec3;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

pub type Material = MaterialOf<Shape>;

#[repr(C)] // What a hit reads comes first, on one cache line.
pub struct Shape {
    triangles: Vec<[u32; 3]>,
    positions: Vec<DVec3>,
    parts: Parts,
    bounds: Bounds,
    f32_range: F32Range,
    settings: Settings,
    /// Equal for shapes that differ only in positions and tree.
    numbering: u64,
    tree: OnceLock<Arc<Bvh>>,
    /// A tree that lives only while a scene needs it.
    lent_tree: Mutex<Weak<Bvh>>,
    declared: Declared,
    material: OnceLock<Material>,
    collision_mesh: OnceLock<Arc<CollisionMesh>>,
    seams: OnceLock<Box<Seams>>,
    dipoles: OnceLock<Box<Dipoles>>,
    extras: Option<Arc<Extras>>,
}

impl Shape {
    pub fn copied_from(geometry: &Geometry, settings: Settings, job: &Job) -> Result<Self> {
        let (triangles, parts) = (geometry.to_triangles(job)?, geometry.to_parts()?);
        Self::new(geometry.positions.to_positions(job)?, triangles, parts, settings, job)
    }

    /// The positions must be within the limits, and the indices of the triangles and parts valid.
    pub fn new(
        positions: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
        parts: Parts,
        settings: Settings,
        job: &Job,
    ) -> Result<Self> {
        Self::unbuilt(positions, triangles, parts, settings, job)?.built_if_large(job)
    }

    /// `new`, for a shape that may yet adopt a tree.
    pub fn unbuilt(
        positions: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
        parts: Parts,
        settings: Settings,
        job: &Job,
    ) -> Result<Self> {
        static NUMBERINGS: AtomicU64 = AtomicU64::new(0);
        Self::treeless(positions, triangles, parts, settings, NUMBERINGS.fetch_add(1, Relaxed), job)
    }

    fn treeless(
        positions: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
        parts: Parts,
        settings: Settings,
        numbering: u64,
        job: &Job,
    ) -> Result<Self> {
        let mut bounds = Bounds::EMPTY;
        for (number, vertices) in
            triangles.iter().enumerate().filter(|&(number, _)| parts.admit(number as u32))
        {
            job.poll_at(number)?;
            bounds = bounds.union(Triangle(vertices.map(|vertex| positions[vertex as usize])).bounds());
        }
        let (tree, lent_tree, declared, material, collision_mesh, seams, dipoles, extras) =
            Default::default();
        Ok(Self {
            f32_range: F32Range::of_mesh(&positions, job)?,
            triangles,
            positions,
            parts,
            bounds,
            settings,
            numbering,
            tree,
            lent_tree,
            declared,
            material,
            collision_mesh,
            seams,
            dipoles,
            extras,
        })
    }

    fn built_if_large(self, job: &Job) -> Result<Self> {
        if !self.is_small() {
            self.tree(job)?;
        }
        Ok(self)
    }

    fn with(&self, positions: Vec<DVec3>, settings: Settings, job: &Job) -> Result<Self> {
        let (triangles, parts) = (memory::copied(&self.triangles)?, self.parts.try_clone()?);
        let shape = Self::treeless(positions, triangles, parts, settings, self.numbering, job)?;
        Ok(Self { extras: self.extras.clone(), declared: self.declared, ..shape })
    }

    /// The extras must name every part, and their indices must be valid.
    pub fn with_extras(self, extras: Extras) -> Self {
        Self { extras: Some(Arc::new(extras)), ..self }
    }

    pub(super) fn f32_range(&self) -> F32Range {
        self.f32_range
    }

    pub fn declared(&self) -> Declared {
        self.declared
    }

    /// For a shape whose material has not been asked for.
    pub fn with_declared(self, declared: Declared) -> Self {
        Self { declared, ..self }
    }

    /// The same triangles and tree, with their shells taken as the host says.
    pub fn redeclared(&self, declared: Declared, job: &Job) -> Result<Self> {
        let shape = self.with(memory::copied(&self.positions)?, self.settings, job)?;
        Ok(Self { declared, tree: self.tree.clone(), ..shape })
    }

    /// Other triangles over the same positions, with no tree so far.
    fn with_triangles(&self, mut triangles: Vec<[u32; 3]>, job: &Job) -> Result<Self> {
        let (mut numbers, mut positions) = (memory::filled(None, self.positions.len())?, Vec::new());
        for (step, vertex) in triangles.as_flattened_mut().iter_mut().enumerate() {
            job.poll_at(step)?;
            if numbers[*vertex as usize].is_none() {
                positions.try_push(self.positions[*vertex as usize])?;
            }
            *vertex = *numbers[*vertex as usize].get_or_insert(positions.len() as u32 - 1);
        }
        Self::treeless(positions, triangles, Parts::default(), self.settings, self.numbering, job)
    }

    /// None unless the mesh was loaded from a file.
    pub fn extras(&self) -> Option<&Extras> {
        self.extras.as_deref()
    }

    /// The same triangles under a new tree.
    pub fn rebuilt(&self, settings: Settings, job: &Job) -> Result<Self> {
        self.with(memory::copied(&self.positions)?, settings, job)?.built_if_large(job)
    }

    /// The same triangles and tree at new positions, which are within the limits.
    pub fn refitted(&self, positions: Vec<DVec3>, job: &Job) -> Result<Self> {
        if positions.len() != self.positions.len() {
            let (given, held) = (positions.len(), self.positions.len());
            return Err(Error::Geometry(format!("the refit has {given} vertices, but the mesh has {held}")));
        }
        let mut shape = self.with(positions, self.settings, job)?;
        if let Some(tree) = self.tree.get() {
            shape.tree = Arc::new(tree.refitted(&shape, |id| shape.triangle(id), job)?).into();
        }
        Ok(shape)
    }

    /// The mesh's own tree, built on first use and kept.
    #[inline]
    pub fn tree(&self, job: &Job) -> Result<&Arc<Bvh>> {
        match self.tree.get() {
            Some(tree) => Ok(tree),
            None => self.lend_tree(job).map(|tree| self.tree.get_or_init(|| tree)),
        }
    }

    /// The mesh's own tree, which is freed with its last user unless `tree` has kept it.
    #[cold]
    pub fn lend_tree(&self, job: &Job) -> Result<Arc<Bvh>> {
        if let Some(tree) = self.existing_tree() {
            return Ok(tree);
        }
        memory::spend(size_of::<Bvh>())?;
        job.expect(self.triangles.len());
        let tree = Arc::new(Bvh::over_triangles(self, self.settings, job)?);
        *self.lent_tree.lock() = Arc::downgrade(&tree);
        Ok(tree)
    }

    /// Keeps a tree of its triangles, unless it has one.
    pub fn adopt_tree(&self, tree: Bvh) -> Result<()> {
        memory::spend(size_of::<Bvh>()).map(|()| _ = self.tree.set(Arc::new(tree)))
    }

    fn existing_tree(&self) -> Option<Arc<Bvh>> {
        self.tree.get().cloned().or_else(|| self.lent_tree.lock().upgrade())
    }

    pub fn wear(&self) -> f64 {
        self.tree.get().map_or(1.0, |tree| tree.wear())
    }

    /// Found on first use and kept.
    #[inline]
    pub fn material(&self, job: &Job) -> Result<&Material> {
        if let Some(material) = self.material.get() {
            return Ok(material);
        }
        let repaired = |triangles| self.with_triangles(triangles, job);
        let material = Material::of(self.indexed(), self.declared, repaired, job)?;
        Ok(self.material.get_or_init(|| material))
    }

    /// Made on first use and kept.
    #[inline]
    pub fn collision_mesh(&self, job: &Job) -> Result<&Arc<CollisionMesh>> {
        if let Some(mesh) = self.collision_mesh.get() {
            return Ok(mesh);
        }
        let mesh = self.transformed_collision_mesh(&Transform::IDENTITY, job)?;
        memory::spend(size_of::<CollisionMesh>())?;
        Ok(self.collision_mesh.get_or_init(|| Arc::new(mesh)))
    }

    /// A new collision mesh with `transform` applied to its vertices. The shape does not keep it.
    pub fn transformed_collision_mesh(&self, transform: &Transform, job: &Job) -> Result<CollisionMesh> {
        let material = self.material(job)?;
        CollisionMesh::new(material.boundary(self).indexed(), material, transform, job)
    }

    pub fn has_collision_mesh(&self) -> bool {
        self.collision_mesh.get().is_some()
    }

    /// Found on first use and kept.
    #[inline]
    pub fn seams(&self, job: &Job) -> Result<&Seams> {
        match self.seams.get() {
            Some(seams) => Ok(seams),
            None => Seams::of(self.indexed(), job).map(|seams| &**self.seams.get_or_init(|| seams.into())),
        }
    }

    /// Built on first use and kept. None when the boundary edges are few enough to sum over.
    #[inline]
    pub fn dipoles(&self, job: &Job) -> Result<Option<&Dipoles>> {
        if self.dipoles.get().is_none() && self.seams(job)?.boundary_edges.len() > Dipoles::MAX_DIRECT_EDGES {
            let dipoles = Dipoles::of(self.indexed(), job)?;
            self.dipoles.get_or_init(|| dipoles.into());
        }
        Ok(self.dipoles.get().map(Box::as_ref))
    }

    /// Does now what the first inside test in the material would.
    #[inline]
    pub fn prepare_inside_tests(&self, job: &Job) -> Result<()> {
        self.material(job)?.repaired().map_or(Ok(()), |repaired| repaired.tree(job).map(drop))
    }

    /// Checks its BVH, if it has one.
    pub fn validate(&self) -> Validity {
        let triangles = self.hittable().map(|id| (id, self.triangle(id)));
        self.existing_tree().map_or(Ok(()), |tree| tree.validate_triangles(triangles))
    }

    /// Scenes may flatten a small mesh into their own BVHs, so it builds one only when asked.
    pub fn is_small(&self) -> bool {
        self.triangles.len() <= 1 << FLATTENED_BITS
    }

    pub fn has_numbering_of(&self, other: &Self) -> bool {
        self.numbering == other.numbering
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn positions(&self) -> &[DVec3] {
        &self.positions
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// Starts loading what leads to the triangles, positions and parts.
    #[inline(always)]
    pub fn prefetch_arrays(shape: *const Self) {
        prefetch(shape.cast::<[u8; 128]>());
    }

    #[inline(always)]
    fn indexed(&self) -> IndexedMesh<'_> {
        let Self { positions, triangles, parts, bounds, .. } = self;
        IndexedMesh { positions, triangles, parts, bounds }
    }

    /// The triangles that can be hit.
    pub fn hittable(&self) -> impl Iterator<Item = u32> {
        self.indexed().hittable()
    }

    #[inline(always)]
    pub fn triangle(&self, index: u32) -> Triangle {
        self.indexed().triangle(index)
    }

    pub fn memory_bytes(&self) -> usize {
        let arrays =
            memory::bytes_of(&self.positions) + memory::bytes_of(&self.triangles) + self.parts.memory_bytes();
        let for_inside_tests = self.seams.get().map_or(0, |seams| memory::bytes_of(&seams.boundary_edges))
            + self.material.get().map_or(0, |material| material.memory_bytes(Self::memory_bytes))
            + self.dipoles.get().map_or(0, |dipoles| dipoles.memory_bytes());
        size_of::<Self>()
            + arrays
            + self.extras().map_or(0, Extras::memory_bytes)
            + for_inside_tests
            + self.collision_mesh.get().map_or(0, |mesh| mesh.memory_bytes())
            + self.existing_tree().map_or(0, |tree| size_of::<Bvh>() + tree.memory_bytes())
    }
}

impl TriangleSource for Shape {
    fn count(&self) -> usize {
        self.triangles.len()
    }

    #[inline]
    fn fetch(&self, number: usize) -> Option<(u32, Triangle)> {
        let id = number as u32;
        self.parts.admit(id).then(|| (id, self.triangle(id)))
    }

    /// The box of the triangles that can be hit.
    fn bounds(&self) -> Bounds {
        self.bounds
    }
}
