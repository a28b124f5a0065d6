//! The sections of a saved scene, and the state that they describe.

use super::cache::{self, Cache};
use super::chunks::{Reader, Tag, Writer, fault, u32_at, u64_at};
use super::meshes::{read_mesh, read_settings, vector_at, write_mesh, write_settings, write_vector};
use crate::bvh::{Settings, TriangleSource};
use crate::error::{Error, Result};
use crate::exact::Transform;
use crate::job::Job;
use crate::limits;
use crate::memory::{self, MakeRoom, TryPush};
use crate::mesh::{Placement, Shape};
use crate::scene::{Draft, Instance, MeshId, State};
use glam::DMat3;
use hashbrown::HashMap;
use std::io::{Read, Write};
use std::sync::Arc;

const SCENE: Tag = *b"SCEN";
const MESHES: Tag = *b"MESH";
const INSTANCES: Tag = *b"INST";
const HOST_DATA: Tag = *b"DATA";
const TREES: Tag = *b"tree";
const END: Tag = *b"DONE";

/// Leaves a loaded scene as many ids again for what is added to it.
const LAST_ID: u64 = 1 << 63;

/// The state has nothing pending. `last_id` is the greatest that its scene has given to an instance.
pub fn write(out: &mut dyn Write, state: &State, (last_id, data): (u64, &[u8]), job: &Job) -> Result<()> {
    // Meshes come in the order of their first instances, each with whether an instance shares its BVH.
    let (mut numbers, mut meshes) = (HashMap::<MeshId, usize>::new(), Vec::<(&Shape, bool)>::new());
    for (step, instance) in state.instances().enumerate() {
        job.poll_at(step)?;
        numbers.make_room(1)?;
        let number = *numbers.entry(instance.mesh).or_insert(meshes.len());
        if number == meshes.len() {
            meshes.try_push((&instance.shape, false))?;
        }
        meshes[number].1 |= !instance.flattened;
    }
    let triangle_count: usize = meshes.iter().map(|mesh| mesh.0.count()).sum();
    job.expect(2 * triangle_count);

    let mut writer = Writer::new(out, job)?;
    writer.section(SCENE, |writer| {
        write_settings(writer, state.settings)?;
        writer.u64s(&[last_id, triangle_count as u64])
    })?;
    writer.section(MESHES, |writer| {
        writer.count(meshes.len())?;
        meshes
            .iter()
            .try_for_each(|(shape, _)| write_mesh(writer, shape).and_then(|()| job.advance(shape.count())))
    })?;
    writer.section(INSTANCES, |writer| {
        writer.count(state.instance_count())?;
        state
            .instances()
            .try_for_each(|instance| write_instance(writer, &instance.placement, numbers[&instance.mesh]))
    })?;
    writer.section(HOST_DATA, |writer| writer.count(data.len()).and_then(|()| writer.bytes(data)))?;
    let shared =
        memory::collect(meshes.iter().enumerate().filter(|(_, mesh)| mesh.1).map(|(at, mesh)| (at, mesh.0)))?;
    writer.section(TREES, |writer| cache::write(writer, state, &shared))?;
    job.advance(triangle_count)?;
    writer.section(END, |_| Ok(()))
}

fn write_instance(writer: &mut Writer, placement: &Placement, mesh: usize) -> Result<()> {
    let Placement { transform: Transform { axes, origin }, instance, element, category, model, .. } =
        *placement;
    writer.u64s(&[instance, element, category as u64])?;
    writer.u32s(&[model, mesh as u32])?;
    [axes.x_axis, axes.y_axis, axes.z_axis, origin]
        .into_iter()
        .try_for_each(|vector| write_vector(writer, vector))
}

fn instance_of(record: &[u8; 128]) -> (Placement, usize) {
    let [x, y, z, origin] = [4, 7, 10, 13].map(|at| vector_at(record, at));
    let (transform, [instance, element, category]) =
        (Transform { axes: DMat3::from_cols(x, y, z), origin }, [0, 1, 2].map(|at| u64_at(record, at)));
    let placement = Placement {
        transform,
        instance,
        element,
        category: category as i64,
        model: u32_at(record, 6),
        mirrored: false,
    };
    (placement, u32_at(record, 7) as usize)
}

/// What a host would be told of its own input is, in a file, a fault of the format.
fn as_fault(error: Error) -> Error {
    match error {
        Error::Geometry(message) | Error::Limit(message) => Error::Format(message),
        other => other,
    }
}

#[derive(Default)]
pub struct Saved {
    pub shapes: Vec<Arc<Shape>>,
    pub last_id: u64,
    pub data: Vec<u8>,
    settings: Settings,
    /// Each with its mesh's number.
    instances: Vec<(Placement, usize)>,
    cache: Option<Cache>,
}

impl Saved {
    /// Reads up to the scene's last byte, and no further.
    pub fn read(input: &mut dyn Read, job: &Job) -> Result<Self> {
        let (mut reader, mut saved) = (Reader::new(input, job)?, Self::default());
        for due in [SCENE, MESHES, INSTANCES, HOST_DATA, END] {
            loop {
                match reader.next_section()? {
                    tag if tag == due => break,
                    TREES => saved.cache = Cache::read(&mut reader)?,
                    tag if tag[0].is_ascii_lowercase() => reader.skip_section()?,
                    tag => {
                        let [tag, due] = [&tag, &due].map(|tag| tag.escape_ascii());
                        return fault(format!(
                            "section {tag} stands where {due} is due: a newer library may have saved it"
                        ));
                    }
                }
            }
            saved.read_section(due, &mut reader)?;
            reader.end_section()?;
        }
        Ok(saved)
    }

    fn read_section(&mut self, tag: Tag, reader: &mut Reader) -> Result<()> {
        match tag {
            SCENE => {
                (self.settings, self.last_id) = (read_settings(reader)?, reader.u64()?);
                let triangle_count = reader.count(limits::TRIANGLES * limits::INSTANCES, "triangles")?;
                reader.job.expect(2 * triangle_count);
            }
            MESHES => {
                for number in 0..reader.count(limits::INSTANCES, "meshes")? {
                    let shape = read_mesh(reader).map_err(|error| as_fault(error).at("mesh", number))?;
                    reader.job.advance(shape.count())?;
                    memory::spend(size_of::<Shape>())?;
                    self.shapes.try_push(Arc::new(shape))?;
                }
            }
            INSTANCES => self.instances = reader.list((limits::INSTANCES, "instances"), instance_of)?,
            HOST_DATA => self.data = reader.list((usize::MAX, "bytes"), |&[byte]: &[u8; 1]| byte)?,
            _ => {}
        }
        Ok(())
    }

    /// `mesh_id` names each of the shapes. Without usable trees, the state's instances are pending.
    pub fn take_state(&mut self, mesh_id: impl Fn(usize) -> MeshId, job: &Job) -> Result<State> {
        let mut cache = self.cache.take();
        let instances = self.checked_instances(mesh_id, cache.as_ref(), job)?;
        cache.as_mut().map_or(Ok(()), |cache| cache.restore_mesh_trees(&self.shapes, job))?;
        self.shapes
            .iter()
            .filter(|shape| !shape.is_small())
            .try_for_each(|shape| shape.tree(job).map(drop))?;
        if let Some(Cache { groups, is_pristine, .. }) = cache
            && let Some(mut state) = State::restored(&instances, groups, self.settings, job)?
        {
            state.pristine = is_pristine;
            return Ok(state);
        }
        let add_all = |draft: &mut Draft| {
            instances.iter().try_for_each(|instance| {
                job.poll()?;
                draft.add(instance.mesh, instance.shape.clone(), instance.placement)
            })
        };
        State::new(self.settings).edited(job, add_all).map(|(state, ())| state)
    }

    fn checked_instances(
        &self,
        mesh_id: impl Fn(usize) -> MeshId,
        cache: Option<&Cache>,
        job: &Job,
    ) -> Result<Vec<Arc<Instance>>> {
        let mut are_flattened = memory::filled(false, self.instances.len())?;
        for &member in cache.iter().flat_map(|cache| &cache.groups).flat_map(|group| &group.members) {
            are_flattened.get_mut(member as usize).into_iter().for_each(|is_flattened| *is_flattened = true);
        }
        if self.last_id > LAST_ID {
            return fault(format!("the last instance id, {}, is past the limit of {LAST_ID}", self.last_id));
        }
        let (mut instances, mut previous) = (memory::with_capacity(self.instances.len())?, 0);
        for (number, (&(placement, mesh), is_flattened)) in
            self.instances.iter().zip(are_flattened).enumerate()
        {
            job.poll_at(64 * number + 63)?;
            let instance = match self.shapes.get(mesh) {
                _ if !(previous + 1..=self.last_id).contains(&placement.instance) => {
                    fault("its id is out of order")
                }
                Some(shape) => Instance::new(shape.clone(), placement, mesh_id(mesh), is_flattened),
                None => fault(format!("there is no mesh {mesh}")),
            };
            memory::spend(size_of::<Instance>())?;
            instances.push(Arc::new(instance.map_err(|error| as_fault(error).at("instance", number))?));
            previous = placement.instance;
        }
        Ok(instances)
    }
}
