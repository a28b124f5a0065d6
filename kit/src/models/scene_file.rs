//! `.scene` files, little endian and unpadded:
//!
//! | Part | Contents |
//! | --- | --- |
//! | header | `BIMSCN1\0`, `u32` meshes, `u32` instances |
//! | each mesh | `u32` vertices, `u32` triangles, three `f64` a vertex, three `u32` a triangle |
//! | each instance | `u32` mesh, `u32` category, `u64` element, the three rows of its transform as 12 `f64` |

use std::io::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::{array, env, fs};

use glam::DAffine3;
use plumbray::Tags;

use super::model::Model;
use super::shape::Shape;

const MAGIC: &[u8] = b"BIMSCN1\0";

/// The folder of outside data: `PLUMBRAY_SHARED`, or `shared` beside the checkout. It may not exist.
pub fn shared_folder() -> PathBuf {
    env::var_os("PLUMBRAY_SHARED")
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared"), PathBuf::from)
}

impl Model {
    pub fn read(path: &Path) -> Result<Self> {
        fs::read(path)
            .and_then(|bytes| parse(&bytes))
            .map_err(|error| Error::new(error.kind(), format!("{}: {error}", path.display())))
    }
}

fn invalid(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidData, cause.into())
}

fn parse(bytes: &[u8]) -> Result<Model> {
    let mut rest = Rest(bytes.strip_prefix(MAGIC).ok_or_else(|| invalid("not a .scene file"))?);
    let [shape_count, instance_count] = rest.one(u32::from_le_bytes)?;
    let shapes = (0..shape_count).map(|_| rest.shape()).collect::<Result<Vec<_>>>()?;
    let mut model = Model { shapes, instances: Vec::new() };
    (0..instance_count).try_for_each(|_| rest.place_in(&mut model))?;
    Ok(model)
}

struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    /// `count` rows of `N` numbers, each of `B` bytes.
    fn rows<T, const N: usize, const B: usize>(
        &mut self,
        count: u32,
        number: fn([u8; B]) -> T,
    ) -> Result<Vec<[T; N]>> {
        let bytes =
            self.0.split_off(..count as usize * N * B).ok_or_else(|| invalid("the file ends early"))?;
        Ok(bytes.as_chunks::<B>().0.as_chunks::<N>().0.iter().map(|row| row.map(number)).collect())
    }

    fn one<T: Copy, const N: usize, const B: usize>(&mut self, number: fn([u8; B]) -> T) -> Result<[T; N]> {
        Ok(self.rows(1, number)?[0])
    }

    fn shape(&mut self) -> Result<Shape> {
        let [vertices, triangles] = self.one(u32::from_le_bytes)?;
        let positions = self.rows(vertices, f64::from_le_bytes)?;
        let triangles = self.rows(triangles, u32::from_le_bytes)?;
        match triangles.as_flattened().iter().find(|&&vertex| vertex >= vertices) {
            Some(vertex) => Err(invalid(format!("a triangle uses vertex {vertex} of {vertices}"))),
            None => Ok(Shape::new(positions, triangles)),
        }
    }

    fn place_in(&mut self, model: &mut Model) -> Result<()> {
        let shape_count = model.shapes.len() as u32;
        let [shape, category] = self.one(u32::from_le_bytes)?;
        let [element] = self.one(u64::from_le_bytes)?;
        let rows: [f64; 12] = self.one(f64::from_le_bytes)?;
        if shape >= shape_count {
            return Err(invalid(format!("an instance uses mesh {shape} of {shape_count}")));
        }
        let columns = array::from_fn(|column| array::from_fn(|row| rows[4 * row + column]));
        let tags = Tags { model: 0, element, category: category.into() };
        model.place(shape as usize, tags, DAffine3::from_cols_array_2d(&columns));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_placed_triangle() -> Vec<u8> {
        let integers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let floats = |values: &[f64]| values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let pieces: [Vec<u8>; 5] = [
            MAGIC.to_vec(),
            integers(&[1, 1, 3, 1]),
            floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
            integers(&[0, 1, 2, 0, 7, 42, 1]),
            floats(&[0.0, -1.0, 0.0, 10.0, 1.0, 0.0, 0.0, 20.0, 0.0, 0.0, 1.0, 30.0]),
        ];
        pieces.concat()
    }

    #[test]
    fn transforms_are_read_by_rows() {
        let model = parse(&one_placed_triangle()).unwrap();
        assert_eq!(model.instances[0].tags, Tags { model: 0, element: 1 << 32 | 42, category: 7 });
        assert_eq!(model.flattened().positions, [[10.0, 20.0, 30.0], [10.0, 21.0, 30.0], [9.0, 20.0, 30.0]]);
    }

    #[test]
    fn every_truncation_is_refused() {
        let bytes = one_placed_triangle();
        assert!((0..bytes.len()).all(|length| parse(&bytes[..length]).is_err()));
    }
}
